"""The daemon's CPU with 1 viewer and with 50 behind MediaMTX: python -m benchmarks.behind_mediamtx

A real daemon publishes by WHIP to a real MediaMTX, which runs the config that ships. The story
differs from minute to minute, so the two audiences take turns. The models of configs/smoke.yaml
must be in the cache.
"""

import argparse
import asyncio
import secrets
import tempfile
import time
from pathlib import Path
from statistics import mean

import psutil

from benchmarks.observer import hardware
from daemon.bench.audience import audience
from rigs.mediamtx import SHIPPED_WEBRTC, shipped_mediamtx
from rigs.network import leave_the_network
from rigs.running import Daemon

COUNTS = (1, 50)


async def turn(processes: list[psutil.Process], viewers: int, seconds: float) -> list[float]:
    """The cores of each process, and the lowest frame rate."""
    async with audience(f"http://{SHIPPED_WEBRTC}/main/whep") as crowd:
        await crowd.grow_to(viewers)
        began_s, before = time.monotonic(), [sum(each.cpu_times()[:2]) for each in processes]
        seen = await crowd.watch(seconds)
        took_s, after = (
            time.monotonic() - began_s,
            [sum(each.cpu_times()[:2]) for each in processes],
        )
    return [*((b - a) / took_s for a, b in zip(before, after, strict=True)), seen.lowest_fps]


async def measure(folder: Path, rounds: int, seconds: float) -> None:
    password = secrets.token_hex(12)
    output = f"whip+http://storycast:{password}@{SHIPPED_WEBRTC}/main/whip"
    turns: dict[int, list[list[float]]] = {count: [] for count in COUNTS}
    async with shipped_mediamtx(folder, password) as server:
        with Daemon(folder, f"channels.main.outputs=['{output}']") as daemon:
            await daemon.aired(2)
            await daemon.wait(
                lambda status: status["channels"]["main"]["outputs"][0]["state"] == "live", "WHIP"
            )
            processes = [psutil.Process(daemon.process.pid), psutil.Process(server.pid)]
            for _ in range(rounds):
                for count in COUNTS:
                    turns[count].append(await turn(processes, count, seconds))
    print(f"{hardware()}; 720p30; {rounds} turns of {seconds:g} s each\n")
    print("| Viewers | Daemon's main process, cores | MediaMTX, cores | Slowest viewer |")
    print("|---|---|---|---|")
    for count, results in turns.items():
        ours, theirs, fps = zip(*results, strict=True)
        spread = f"{mean(ours):.3f} ({min(ours):.3f} to {max(ours):.3f})"
        print(f"| {count} | {spread} | {mean(theirs):.3f} | {min(fps):.1f} frames/s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=30)
    given = parser.parse_args()
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), given.rounds, given.seconds))


if __name__ == "__main__":
    main()
