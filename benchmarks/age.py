"""What a segment costs after 10,000 of them, beside a new daemon: python -m benchmarks.age

The models are stand-ins, and each segment is skipped as it starts. The storyteller, the workers,
the checks, the store, playout and MQTT are real. For a real model, see benchmarks.text_endurance.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks.observer import MIB, hardware
from rigs.network import free_port, leave_the_network
from rigs.running import Daemon

STAND_INS = (
    "models.text=[{backend: 'benchmarks.stand_ins:Babbler'}]",
    "models.image=[{backend: 'benchmarks.stand_ins:Gradients'}]",
    "models.speech=[{backend: 'benchmarks.stand_ins:Buzzer'}]",
    "channels.main.speed=2",
    "channels.main.buffer_s=10",
)
ROUNDS, ROUND = 5, 60


def cpu_s(daemon: Daemon) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in daemon.family())


async def air(daemon: Daemon, segments: int) -> float:
    """Core-seconds for each segment. The daemon is paused afterwards."""
    daemon.command("resume")
    first, used_s = daemon.channel()["segments_aired"], cpu_s(daemon)
    while (aired := daemon.channel()["segments_aired"] - first) < segments:
        daemon.command("skip")
        await asyncio.sleep(0.1)  # The limit on commands allows no more.
    daemon.command("pause")
    return (cpu_s(daemon) - used_s) / aired


async def measure(folder: Path, segments: int) -> None:
    def start(name: str) -> Daemon:
        (folder / name).mkdir()
        return Daemon(folder / name, *STAND_INS, f"mqtt.listen=127.0.0.1:{free_port()}")

    with start("old") as old:
        await old.aired(1)
        await air(old, segments)
        with start("new") as new:
            await new.aired(1)
            await air(new, 9)
            # In turns, so that whatever else the machine does weighs on both alike.
            rounds = [(await air(new, ROUND), await air(old, ROUND)) for _ in range(ROUNDS)]
            print(f"{hardware()}\n\n| From segment | CPU for each | Daemon | Store | Incidents |")
            print("|---" * 5 + "|")
            for first, daemon, costs in zip(
                (10, segments), (new, old), zip(*rounds, strict=True), strict=True
            ):
                store = sum(each.stat().st_size for each in daemon.state_dir.glob("*.*"))
                print(
                    f"| {first:,} | {1000 * sum(costs) / ROUNDS:.1f} ms "
                    f"({1000 * min(costs):.1f} to {1000 * max(costs):.1f}) "
                    f"| {daemon.family()[0].memory_info().rss / MIB:.0f} MiB "
                    f"| {store / MIB:.0f} MiB | {len(daemon.json('/api/incidents'))} |"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=10_000)
    segments = parser.parse_args().segments
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), segments))


if __name__ == "__main__":
    main()
