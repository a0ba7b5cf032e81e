"""A year of one channel among failures, in simulated time: python -m benchmarks.year"""

import argparse
import logging
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import psutil

from rigs.failures import DAY_S, endure
from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import now, simulated


def _size(folder: Path) -> int:
    return sum(each.stat().st_size for each in folder.iterdir())


def _report(channel: SimulatedChannel, tally: Counter) -> None:
    rows = {
        "days": now() / DAY_S,
        **tally,
        **{f"segments: {kind}": count for kind, count in channel.counts.items()},
        "store, MB": _size(channel.folder) / 1e6,
        "memory, MiB": psutil.Process().memory_info().rss / 2**20,
        "processor time, s": time.process_time(),
    }
    print("\n| Measure | Result |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value:,.{1 if isinstance(value, float) else 0}f} |", flush=True)


@simulated
async def measure(folder: Path, days: float, segment_s: int, seed: int) -> None:
    channel = SimulatedChannel(folder, segment_s, buffer_s=max(45, 2 * segment_s))
    await endure(channel, days, seed, restart_days=20, report=partial(_report, channel))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=float, default=365)
    parser.add_argument("--segment-s", type=int, default=90, help="longer segments run quicker")
    parser.add_argument("--seed", type=int, default=1)
    logging.disable(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as folder:
        measure(folder=Path(folder), **vars(parser.parse_args()))


if __name__ == "__main__":
    main()
