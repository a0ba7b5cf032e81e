"""configs/smoke.yaml on air, with Chromium watching and Mosquitto listening."""

import asyncio
import os
import signal

import pytest

from rigs.judge import flaws
from rigs.running import Daemon, gone
from rigs.waiting import until
from tests.browser import open_browser
from tests.mosquitto import Mosquitto, Subscriber

# All three models are damaged at once, on a machine that also runs the browser, so the buffer is
# long and the video small. benchmarks/soak.py takes them one at a time, with the defaults.
CHANNEL = ["channels.main.buffer_s=75", "channels.main.video={width: 640, height: 360, fps: 15}"]
SIGNALS = ["SIGKILL", "SIGSTOP"]
TROUBLE = {
    "text": [
        "zero_logits",
        "nan_logits",
        "weight_drift",
        "stale_cache",
        "repeat",
        "hang",
        *SIGNALS,
    ],
    "image": ["nan_weights", "black_frames", "noise", "weight_drift", "crash", *SIGNALS],
    "speech": ["silence", "noise", "weight_drift", "leak", *SIGNALS],
}


async def survive(daemon, kind, fault):
    def ready(status):
        healthy = status["models"][kind]["state"] == "healthy"
        return healthy and status["channels"]["main"]["buffer_s"] > 60

    def incidents():
        return [each for each in daemon.json("/api/incidents") if each["model"] == kind]

    before = (await daemon.wait(ready, "a full buffer"))["models"][kind]
    earlier = len(incidents())
    if fault in SIGNALS:
        os.kill(before["pid"], getattr(signal, fault))
    else:
        status, timeline = await daemon.cli("drill", fault, "--model", kind)
        assert status == 0, timeline
        for event in ("injected", "detected", "remedy", "repaired", "lowest buffer"):
            assert event in timeline

    def repaired(status):
        model = status["models"][kind]
        rebuilt = model["rebuilds"] > before["rebuilds"] and model["state"] == "healthy"
        # An incident lasts until its job is done, and a job that loses two workers is set aside.
        return rebuilt and all(each["repair_s"] is not None for each in incidents())

    after = (await daemon.wait(repaired, f"the repair of {fault}"))["models"][kind]
    assert len(incidents()) > earlier
    if fault in (*SIGNALS, "hang", "crash", "leak"):
        assert after["pid"] != before["pid"]


async def survive_all(daemon, kind):
    for fault in TROUBLE[kind]:
        await survive(daemon, kind, fault)


@pytest.mark.timeout(900)
async def test_the_audience_notices_no_fault(tmp_path):
    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port) as seen,
        Daemon(tmp_path, f"mqtt.broker={broker.url}", *CHANNEL) as daemon,
    ):
        first = await daemon.wait(bool, "the page")
        assert first["state"] == "starting"
        assert daemon.get("/readyz")[0] == 503
        await daemon.ready_for_trouble(60)
        assert daemon.get("/readyz")[0] == 200
        dead_air_s = daemon.channel()["dead_air_s"]

        async with open_browser() as browser:
            viewer = await browser.watch(daemon.url, 800, 600)
            playing = await viewer.wait_playing()
            assert (playing.codec, playing.width, playing.height) == ("video/H264", 640, 360)
            await viewer.wait_sound()
            await viewer.wait_picture_change()

            async with asyncio.TaskGroup() as tasks:
                skipping = tasks.create_task(daemon.hurry(72))
                await asyncio.gather(*(survive_all(daemon, kind) for kind in TROUBLE))
                skipping.cancel()

            await viewer.wait_sound()
            assert (await viewer.wait_playing()).connections == playing.connections
            assert viewer.errors == []
            assert daemon.channel()["viewers"] == 1

        # What was made during the last repairs must air too before it can be judged.
        for _ in range(6):
            await daemon.wait(lambda status: status["channels"]["main"]["buffer_s"] > 30, "buffer")
            aired = daemon.channel()["segments_aired"]
            daemon.command("skip")
            await daemon.aired(aired + 1)
        assert daemon.channel()["dead_air_s"] == dead_air_s

        segments = seen.json("storycast/main/segment")
        assert [each["seq"] for each in segments] == list(range(1, len(segments) + 1))
        assert len({each["text"] for each in segments}) == len(segments) > 10
        backends = [each["image_backend"] for each in segments]
        assert set(backends[backends.index("diffusers") :]) == {"diffusers"}
        assert [flaw for each in segments for flaw in flaws(daemon, each)] == []

        incidents = daemon.json("/api/incidents")
        assert len(incidents) >= sum(map(len, TROUBLE.values()))
        zeros = next(
            each for each in incidents if each["remedies"][0] == "clone" and each["model"] == "text"
        )
        assert zeros["remedies"] == ["clone", "reload"]
        assert "lighthouse" in zeros["input"]
        assert zeros in seen.json("storycast/incident")
        metrics = daemon.get("/metrics")[1].decode()
        assert 'storycast_remedies_total{model="text",remedy="reload"}' in metrics
        assert 'storycast_stage_seconds_count{stage="image"}' in metrics
        main, *children = daemon.family()
        assert not any("libtorch" in each.path for each in main.memory_maps())

        # SIGKILL leaves nothing behind, and the next start goes on before its models have loaded.
        daemon.command("pause")
        playing = daemon.json("/main/recent")[-1]
        await asyncio.sleep(1)
        daemon.process.kill()
        await until(lambda: gone(children), "the workers to end")
        await until(lambda: seen.payloads("storycast/availability")[-1] == b"offline", "the will")
        with daemon:
            assert (await daemon.wait(bool, "the page"))["channels"]["main"]["paused"]
            daemon.command("resume")
            resumed = await daemon.aired(1)
            assert resumed["models"]["text"]["state"] == "loading"
            (again,) = [r for r in daemon.json("/main/recent") if r["seq"] == playing["seq"]]
            assert again["aired_at"] > playing["aired_at"]
            for key in ("seq", "text", "duration_s", "image_backend"):
                assert again[key] == playing[key]
            assert flaws(daemon, again) == []
            assert daemon.json("/api/incidents")[: len(incidents)][0] == incidents[0]
