"""Counts false alarms on the healthy models of configs/smoke.yaml: python -m benchmarks.healthy

Segments are skipped as soon as they start, so this takes minutes and its dead air means nothing.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.observer import Observer, metric
from rigs.network import leave_the_network
from rigs.running import Daemon


async def measure(daemon: Daemon, segments: int) -> None:
    observer = Observer(daemon)
    await daemon.ready_for_trouble()
    while len(observer.judged) < segments:
        if daemon.channel()["buffer_s"] > 30:
            daemon.command("skip")
        observer.look()
        await asyncio.sleep(0.3)
    incidents = daemon.json("/api/incidents")
    quarter_s = observer.elapsed_s() / 4
    rows = {
        f"Memory of {role}, MiB": observer.growth(
            lambda each, role=role: each.memory_mb.get(role, 0), quarter_s, quarter_s
        )
        for role in ("daemon", "text", "image", "speech")
    }
    rows["Jobs"] = round(metric(daemon, "stage_seconds_count"))
    rows["Incidents"] = Counter(
        (each["model"], each["fault"], each["remedy"]) for each in incidents
    )
    observer.report(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=300)
    segments = parser.parse_args().segments
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder)) as daemon:
        asyncio.run(measure(daemon, segments))


if __name__ == "__main__":
    main()
