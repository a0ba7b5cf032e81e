"""What an on-demand channel costs at rest, and how soon it plays: python -m benchmarks.on_demand

The models must be in the cache, tuned: run `storycast fetch --tune` first.
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.observer import MIB, hardware
from rigs.listening import WAYS, listening
from rigs.network import leave_the_network
from rigs.running import Daemon
from stages.text.auto import SMALL


def _all_are(state: str):
    return lambda status: all(each["state"] == state for each in status["models"].values())


def _usage(daemon: Daemon) -> tuple[float, float, float]:
    """CPU seconds, and MiB with shared pages counted once and in every process."""
    cpu_s = shared_once = resident = 0.0
    for process in daemon.family():
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            cpu_s += sum(process.cpu_times()[:4])
            shared_once, resident = shared_once + memory.pss, resident + memory.rss
    return cpu_s, shared_once / MIB, resident / MIB


async def _cost(daemon: Daemon, name: str, seconds: float) -> None:
    await daemon.wait(lambda status: status["channels"]["main"]["idle"], "the last passage's end")
    await asyncio.sleep(1)
    began, (before_s, *_) = time.monotonic(), _usage(daemon)
    await asyncio.sleep(seconds)
    cpu_s, pss, rss = _usage(daemon)
    cores = (cpu_s - before_s) / (time.monotonic() - began)
    print(
        f"{name}: {cores:.3f} cores, {pss:.0f} MiB PSS, {rss:.0f} MiB RSS, "
        f"{len(daemon.family())} processes, buffer {daemon.channel()['buffer_s']:.0f} s",
        flush=True,
    )


async def _visit(daemon: Daemon, way: str, seconds: float) -> None:
    began, before = time.monotonic(), daemon.channel()
    load = psutil.getloadavg()[0]
    lowest_s, loaded_s = before["buffer_s"], None
    async with listening(daemon, way) as ear:
        while (elapsed_s := time.monotonic() - began) < seconds:
            status = await asyncio.to_thread(daemon.status)
            lowest_s = min(lowest_s, status["channels"]["main"]["buffer_s"])
            loaded_s = loaded_s or (elapsed_s if _all_are("healthy")(status) else None)
            await asyncio.sleep(0.5)
    after, back = daemon.channel(), f"after {loaded_s:.0f} s" if loaded_s else "only later"
    print(
        f"{way}: first sound after {ear.first_sound_s:.2f} s, longest silence "
        f"{ear.longest_silence_s:.1f} s; models back {back}; "
        f"buffer from {before['buffer_s']:.0f} down to {lowest_s:.0f} s; "
        f"dead air {after['dead_air_s'] - before['dead_air_s']:.1f} s, "
        f"reruns {after['rerun_s'] - before['rerun_s']:.1f} s; system load {load:.1f}",
        flush=True,
    )


async def measure(daemon: Daemon, args: argparse.Namespace) -> None:
    print(hardware())
    await daemon.wait(_all_are("resting"), "the models to be unloaded", 1800)
    await _cost(daemon, "Unloaded, before any viewer", args.rest_s)
    for way in args.ways:
        await _visit(daemon, way, args.watch_s)
        await daemon.wait(_all_are("resting"), "the models to be unloaded", 1800)
    await _cost(daemon, "Unloaded, after the viewers", args.rest_s)
    print("Incidents:", [(each["model"], each["fault"]) for each in daemon.json("/api/incidents")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SMALL, help="the writer")
    parser.add_argument("--ways", nargs="+", default=[*WAYS], choices=WAYS)
    parser.add_argument("--watch-s", type=float, default=120, help="how long each viewer stays")
    parser.add_argument("--rest-s", type=float, default=60, help="how long a rest is measured")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    leave_the_network()
    settings = [
        "models.image=[{backend: sketch}]",
        "models.speech=[{backend: piper, model: en_US-ljspeech-medium}]",
        f"models.text=[{{backend: transformers, model: '{args.model}'}}]",
        "channels.main={on_demand: true, outputs: ['hls://', 'record://']}",
        "unload_after_s=20",
        *args.set,
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder), *settings, config=None) as daemon,
    ):
        asyncio.run(measure(daemon, args))


if __name__ == "__main__":
    main()
