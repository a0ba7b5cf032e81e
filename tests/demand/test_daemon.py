"""An on-demand channel of a real daemon, with real workers, from its start through a restart."""

from contextlib import suppress

import psutil

from benchmarks.observer import metric
from rigs.listening import listening
from rigs.running import Daemon
from rigs.waiting import until

CONFIG = """
drills: true
unload_after_s: 2
models:
  text: [{backend: "benchmarks.stand_ins:Babbler"}]
  image: [{backend: "benchmarks.stand_ins:Gradients"}]
  speech: [{backend: "benchmarks.stand_ins:SlowVoice"}]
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


def workers(daemon):
    with suppress(psutil.Error):
        return sum("daemon.workers" in each.cmdline() for each in daemon.family())
    return 1


async def asleep(daemon):
    def is_asleep(status):
        return all_are("resting")(status) and status["channels"]["main"]["buffer_s"] >= 70

    status = await daemon.wait(is_asleep, "a full buffer and unloaded models", 300)
    channel = status["channels"]["main"]
    assert (status["state"], status["warnings"]) == ("on_air", [])
    assert (channel["resting"], channel["dead_air_s"], channel["rerun_s"]) == (True, 0, 0)
    return channel


async def hear(daemon, way):
    async with listening(daemon, way) as ear:
        await daemon.wait(lambda _: ear.first_sound_s, f"sound over {way}", 60)
        assert "resting" not in [each["state"] for each in daemon.status()["models"].values()]


async def test_it_rests_unloads_and_plays_again(tmp_path):
    (config := tmp_path / "c.yaml").write_text(CONFIG)
    with Daemon(tmp_path, config=config) as daemon:
        assert (await asleep(daemon))["segments_aired"] == 0
        await until(lambda: not workers(daemon), "the fork servers to end")
        assert [daemon.get(path)[0] for path in ("/healthz", "/readyz")] == [200, 200]
        assert metric(daemon, "resting") == 1
        assert metric(daemon, "model_state", state="resting") == 3
        first = daemon.json("/main/buffer")[0]["text"]

        await hear(daemon, "WebRTC")
        await asleep(daemon)
        assert daemon.json("/main/recent")[0]["text"] == first
        assert daemon.json("/api/incidents") == []

        code, timeline = await daemon.cli("drill", "crash", "--model", "image")
        assert code == 0 and "repaired" in timeline, timeline
        await asleep(daemon)
        coming = [each["text"] for each in daemon.json("/main/buffer")]

    with Daemon(tmp_path, config=config) as daemon:
        assert (await asleep(daemon))["segments_aired"] == 0
        assert coming[0] in [each["text"] for each in daemon.json("/main/buffer")[:2]]
        await hear(daemon, "HLS")
