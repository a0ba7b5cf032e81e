"""An on-demand channel of a real daemon, with real workers, from its start through a restart."""

import asyncio
import signal

from benchmarks.observer import metric
from rigs.listening import listening
from rigs.running import Daemon

CONFIG = """
drills: true
unload_after_s: 1
models:
  text: [{backend: "benchmarks.stand_ins:Babbler"}]
  image: [{backend: "benchmarks.stand_ins:Gradients"}]
  speech: [{backend: "benchmarks.stand_ins:Buzzer"}]
channels:
  main:
    on_demand: true
    buffer_s: 10
    picture_every_s: 600
    video: {width: 320, height: 180, motion: false}
    outputs: ["hls://"]
"""


def all_are(state):
    return lambda status: all(each["state"] == state for each in status["models"].values())


async def asleep(daemon):
    status = await daemon.wait(all_are("resting"), "the models to be unloaded")
    channel = status["channels"]["main"]
    assert (status["state"], status["warnings"]) == ("on_air", [])
    assert channel["resting"] and channel["buffer_s"] >= 70
    assert (channel["dead_air_s"], channel["rerun_s"]) == (0, 0)
    return channel


async def hear(daemon, way):
    async with listening(daemon, way) as ear:
        await daemon.wait(lambda _: ear.first_sound_s, f"sound over {way}")
        await daemon.wait(all_are("healthy"), "the models")


async def test_it_rests_unloads_and_plays_again(tmp_path):
    (config := tmp_path / "c.yaml").write_text(CONFIG)
    with Daemon(tmp_path, config=config) as daemon:
        assert (await asleep(daemon))["segments_aired"] == 0
        assert [
            each.cmdline() for each in daemon.family() if "daemon.workers" in each.cmdline()
        ] == []
        assert [daemon.get(path)[0] for path in ("/healthz", "/readyz")] == [200, 200]
        assert metric(daemon, "resting") == 1
        assert metric(daemon, "model_state", state="resting") == 3
        first = daemon.json("/main/buffer")[0]["text"]

        await hear(daemon, "WebRTC")
        aired = (await asleep(daemon))["segments_aired"]
        assert daemon.json("/main/recent")[0]["text"] == first
        assert daemon.json("/api/incidents") == []

        assert daemon.command("suggest", text="a red kite")[0] == 200
        assert daemon.command("pause")[0] == 200
        async with listening(daemon, "MP3") as ear:
            await daemon.wait(lambda now: not now["channels"]["main"]["resting"], "the listener")
            await asyncio.sleep(0.5)
            assert (daemon.channel()["segments_aired"], ear.first_sound_s) == (aired, None)
            daemon.command("resume")
            await daemon.wait(lambda _: ear.first_sound_s, "sound")
        await asleep(daemon)

        code, timeline = await daemon.cli("drill", "crash", "--model", "image")
        assert code == 0 and "repaired" in timeline, timeline
        await asleep(daemon)
        coming = [each["text"] for each in daemon.json("/main/buffer")]

    with Daemon(tmp_path, config=config) as daemon:
        assert (await asleep(daemon))["segments_aired"] == 0
        assert coming[0] in [each["text"] for each in daemon.json("/main/buffer")[:2]]
        await hear(daemon, "HLS")
        config.write_text(CONFIG.replace("on_demand: true", "on_demand: false"))
        await asleep(daemon)
        daemon.process.send_signal(signal.SIGHUP)
        await daemon.wait(all_are("healthy"), "the models")
        assert not daemon.channel()["resting"]
