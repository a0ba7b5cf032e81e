"""`storycast bench`: measures each stage beside its peer, and says what this machine can carry."""

import argparse
import json
import platform
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from daemon.bench.capacity import HEADROOM, Capacity, Machine, capacity
from daemon.bench.rows import Row
from daemon.bench.runner import STAGES, run_stage
from daemon.bench.table import table
from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.startup import prepare
from daemon.config.schema import Config
from daemon.models.auto.machine import with_chosen_writer
from daemon.models.roster import wanted_models
from daemon.system.cgroups import cgroup_limit
from daemon.workers.kinds import threads_for
from daemon.workers.system import usable_cores

_BUSY_PERCENT = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--only",
        action="append",
        choices=STAGES,
        metavar="STAGE",
        help=f"one of {', '.join(STAGES)}; may be repeated (default: all)",
    )
    parser.add_argument("--quick", action="store_true", help="short runs, for rough figures")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(": ")[2]
    return platform.machine()


def _machine(config: Config) -> Machine:
    memory = min(psutil.virtual_memory().total, cgroup_limit() or sys.maxsize)
    threads = {kind: threads_for(kind, specs[0]) for kind, specs in wanted_models(config).items()}
    return Machine(usable_cores(), round(memory / 2**30, 1), threads)


def _verdict(found: Capacity | None) -> str:
    if found is None:
        return "The number of channels needs figures for text, image, speech and video."
    cost = f"One takes {found.cores_each:.2f} cores; the limit is {found.limited_by}."
    if not found.channels:
        return f"This machine cannot carry one such channel with {HEADROOM:.0%} to spare. {cost}"
    channels = f"{found.channels} such channel{'s' * (found.channels > 1)}"
    return f"This machine can carry {channels}, with {HEADROOM:.0%} to spare. {cost}"


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = with_chosen_writer(config_from(args))
    machine = _machine(config)
    if (busy := psutil.cpu_percent(0.5)) > _BUSY_PERCENT:
        print(f"The machine is {busy:.0f}% busy, which will spoil the figures.", file=sys.stderr)
    rows: list[Row] = []
    for stage, what in STAGES.items():
        if stage in (args.only or STAGES) and (stage != "text" or stage in machine.threads):
            print(f"Measuring {what} …", file=sys.stderr, flush=True)
            rows += run_stage(stage, config, args.quick)
    ours = {row.key: row.ours for row in rows if row.ours is not None}
    found = capacity(ours, machine, next(iter(config.channels.values())).picture_every_s)
    if args.json:
        report = {
            "machine": {"processor": processor(), **asdict(machine)},
            "rows": [{**asdict(row), "gain": row.gain, "met": row.met} for row in rows],
            "capacity": asdict(found) if found else None,
        }
        print(json.dumps(report, indent=2, ensure_ascii=False))
    else:
        print(f"{machine.cores:g} cores of {processor()}, {machine.memory_gib:g} GiB\n")
        print(f"{table(rows)}\n\n{_verdict(found)}")
    return int(any(row.key.endswith(".failed") for row in rows))
