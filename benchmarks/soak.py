"""Two channels of configs/smoke.yaml with a fault every two minutes: python -m benchmarks.soak"""

import argparse
import asyncio
import os
import signal
import tempfile
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from benchmarks.observer import Observer
from rigs.network import leave_the_network
from rigs.running import Daemon

SECOND_CHANNEL = "channels={main: {}, second: {premise: Odile runs a night ferry with her cat.}}"
WARM_UP_S, WINDOW_S = 600, 300
FAULTS = [
    ("text", "zero_logits"),
    ("image", "black_frames"),
    ("speech", "silence"),
    ("text", "SIGKILL"),
    ("image", "SIGSTOP"),
    ("speech", "SIGKILL"),
    ("text", "nan_logits"),
    ("image", "noise"),
    ("speech", "crash"),
    ("text", "hang"),
    ("image", "SIGKILL"),
    ("text", "weight_drift"),
    ("speech", "SIGSTOP"),
    ("text", "leak"),
    ("image", "nan_weights"),
    ("text", "SIGSTOP"),
    ("speech", "noise"),
    ("text", "stale_cache"),
    ("image", "weight_drift"),
    ("text", "crash"),
    ("speech", "weight_drift"),
    ("text", "repeat"),
]


@dataclass(frozen=True)
class Outcome:
    model: str
    fault: str
    at_s: float
    incident: dict
    lowest_buffer_s: float


async def inflict(observer: Observer, model: str, fault: str) -> Outcome:
    daemon, at_s = observer.daemon, observer.elapsed_s()
    before, earlier = daemon.model(model), {each["id"] for each in daemon.json("/api/incidents")}
    if fault.startswith("SIG"):
        os.kill(before["pid"], getattr(signal, fault))
    else:
        code, reply = await asyncio.to_thread(daemon.command, "drill", model=model, fault=fault)
        assert code == 200, reply
    await daemon.wait(lambda now: now["models"][model]["rebuilds"] > before["rebuilds"], fault)
    # The buffer goes on falling until the work that waited has caught up.
    await asyncio.sleep(20)
    incident = next(
        each
        for each in daemon.json("/api/incidents")
        if each["id"] not in earlier and each["model"] == model and each["remedy"] != "retry"
    )
    lowest_s = min(min(each.buffers_s.values()) for each in observer.samples if each.at_s >= at_s)
    return Outcome(model, fault, at_s, incident, lowest_s)


def plot(observer: Observer, outcomes: list[Outcome], path: Path) -> None:
    from matplotlib.figure import Figure

    samples = observer.samples
    minutes = [each.at_s / 60 for each in samples]
    figure = Figure(figsize=(10, 7), layout="constrained")
    buffers, memory, counts = figure.subplots(3, sharex=True, height_ratios=[3, 3, 2])
    for name in samples[0].buffers_s:
        buffers.plot(minutes, [each.buffers_s[name] for each in samples], lw=0.8, label=name)
    memory.plot(minutes, [sum(each.memory_mb.values()) for each in samples], label="all processes")
    memory.plot(minutes, [each.memory_mb["daemon"] for each in samples], label="daemon")
    counts.plot(minutes, [each.descriptors for each in samples], label="file descriptors")
    counts.plot(minutes, [each.tasks for each in samples], label="tasks")
    for axes, label in ((buffers, "buffer (s)"), (memory, "memory (MiB)"), (counts, "count")):
        axes.set(ylabel=label, ylim=(0, None), xlim=(0, minutes[-1]))
        axes.legend(loc="lower right", ncols=2, fontsize=8)
        for outcome in outcomes:
            axes.axvline(outcome.at_s / 60, color="0.85", lw=0.8, zorder=0)
    names = [f"{each.model} {each.fault}" for each in outcomes]
    top = buffers.secondary_xaxis("top")
    top.set_xticks([each.at_s / 60 for each in outcomes], names, rotation=60, ha="left", size=8)
    counts.set_xlabel("minutes")
    figure.savefig(path, dpi=100)


async def soak(daemon: Daemon, args: argparse.Namespace) -> None:
    minutes = args.minutes
    faults = [each for each in FAULTS if args.only in (None, each[1])]
    observer, outcomes = Observer(daemon), []
    await daemon.wait(bool, "the page")
    async with observer.watching():
        await daemon.aired(1)
        end_s = observer.elapsed_s() + minutes * 60
        due_s = observer.elapsed_s() + args.every
        for model, fault in cycle(faults):
            await asyncio.sleep(min(due_s, end_s) - observer.elapsed_s())
            if due_s >= end_s:
                break
            outcomes.append(await inflict(observer, model, fault))
            print(outcomes[-1].fault, daemon.status()["channels"], flush=True)
            due_s += args.every

    print("| Model | Fault | Seen as | Remedies | Repair | Lowest buffer |\n" + "|---" * 6 + "|")
    for each in outcomes:
        seen, remedies = each.incident["fault"], ", ".join(each.incident["remedies"])
        print(
            f"| {each.model} | `{each.fault}` | `{seen}` | {remedies} "
            f"| {each.incident['repair_s']:.1f} s | {each.lowest_buffer_s:.0f} s |"
        )
    levels = {
        "Memory of all processes, MiB": lambda each: sum(each.memory_mb.values()),
        "Memory of the daemon, MiB": lambda each: each.memory_mb["daemon"],
        "The same without mapped files, MiB": lambda each: each.daemon_own_mb,
        "File descriptors": lambda each: each.descriptors,
        "Tasks": lambda each: each.tasks,
    }
    warm_up_s = min(WARM_UP_S, minutes * 15)
    observer.report({name: observer.growth(of, warm_up_s, WINDOW_S) for name, of in levels.items()})
    if args.plot:
        plot(observer, outcomes, args.plot)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=45)
    parser.add_argument("--plot", type=Path, help="a PNG file to write")
    parser.add_argument("--every", type=float, default=120, help="seconds between faults")
    parser.add_argument("--only", choices={fault for _, fault in FAULTS}, help="just this fault")
    args = parser.parse_args()
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder), SECOND_CHANNEL) as daemon:
        asyncio.run(soak(daemon, args))


if __name__ == "__main__":
    main()
