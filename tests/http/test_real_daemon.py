"""The console's routes on a real daemon. It reads from a file, which needs no text model."""

import io
import json
import wave

from daemon.api.drills import drills_for
from rigs.running import Daemon
from rigs.waiting import until
from tests.http.schemas import check_reply


def described(daemon, path, url=None):
    status, body = daemon.get(url or path)
    check_reply("GET", path, status, {"Content-Type": "application/json"}, json.loads(body))
    assert status == 200
    return json.loads(body)


async def test_a_drill_leaves_its_rejected_output_which_outlasts_a_restart(tmp_path):
    tale = tmp_path / "tale.txt"
    tale.write_text("\n\n".join(f"The fox crossed bridge number {n} at dusk." for n in range(300)))
    settings = [
        "mqtt.broker=off",
        "models.image=[{backend: sketch}]",
        "models.speech=[{backend: piper, model: en_US-ljspeech-medium, tuning: 'off'}]",
        f"channels.main={{read: {tale}, buffer_s: 600, video: {{width: 320, height: 180}}}}",
    ]

    def heard():
        return [each for each in described(daemon, "/api/incidents") if each["rejected"]]

    with Daemon(tmp_path, *settings) as daemon:
        await daemon.wait(lambda now: now["models"]["speech"]["state"] == "healthy", "the voice")
        assert daemon.command("drill", model="speech", fault="noise")[0] == 200
        offered = described(daemon, "/api/drills")
        assert offered["enabled"] and offered["faults"]["image"] == drills_for("image", "sketch")
        incident, *_ = await until(heard, "an incident with its sound", 180)
        path = f"/api/incidents/{incident['id']}/rejected"
        _, sound = daemon.get(path)
        with wave.open(io.BytesIO(sound)) as wav:
            assert 0 < wav.getnframes() / wav.getframerate() <= 4

        await daemon.aired(1)
        await until(lambda: described(daemon, "/api/trends")["buffer_s"], "a buffer's reading")
        assert any(described(daemon, "/api/trends")["stage_s"]["speech"])
        assert described(daemon, "/api/status")["channels"]["main"]["segments_aired"]
        assert described(daemon, "/{channel}/recent", "/main/recent")
        (story,) = described(daemon, "/{channel}/stories", "/main/stories")
        assert b"bridge number 0" in daemon.get(f"/main/stories/{story['number']}.html")[1]
        assert daemon.get("/main/stories/99.html")[0] == 404

    with Daemon(tmp_path, *settings) as daemon:
        await daemon.wait(lambda status: True, "the restart")
        assert daemon.get(path) == (200, sound)
