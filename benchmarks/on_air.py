"""The default channel under the load of an SDXS-shaped pipeline: python -m benchmarks.on_air

The models must be in the cache, tuned: run `storycast fetch --tune` and then `storycast bench`.
The minutes count from when the writer that `model: auto` has chosen is on air.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.observer import Observer, Sample, metric
from benchmarks.soak import inflict
from daemon.api.drills import drills_for
from daemon.config.load import load_config
from daemon.models.auto.machine import choice_for, with_chosen_writer
from rigs.network import leave_the_network
from rigs.running import Daemon

LOAD = "models.image=[{backend: 'daemon.bench.sdxs_load:SdxsLoad'}]"
_LONGEST_HANDOVER_S = 1800


def _peak(samples: list[Sample]) -> str:
    memory = max((each.memory_mb for each in samples), key=lambda each: sum(each.values()))
    parts = ", ".join(f"{role} {size:.0f} MiB" for role, size in memory.items())
    return f"{sum(memory.values()) / 1024:.2f} GiB: {parts}"


def _cores(before: dict, after: dict, seconds: float) -> str:
    cores = Counter()
    for pid, (role, cpu_s) in after.items():
        cores[role] += (cpu_s - before.get(pid, (role, 0))[1]) / seconds
    parts = ", ".join(f"{role} {share:.2f}" for role, share in cores.items() if share >= 0.005)
    return f"{cores.total():.2f}: {parts}"


async def drill(observer: Observer, faults: list[str]) -> None:
    """Each fault waits until the buffer has recovered from the last."""
    daemon = observer.daemon
    for fault in faults:
        await daemon.wait(lambda _: daemon.channel()["buffer_s"] >= 40, "a full buffer", 600)
        held_s, outcome = daemon.channel()["buffer_s"], await inflict(observer, "text", fault)
        seen, repair_s = outcome.incident["fault"], outcome.incident["repair_s"]
        print(
            f"{fault}: seen as {seen}, repaired in {repair_s:.1f} s; the buffer fell from "
            f"{held_s:.0f} to {outcome.lowest_buffer_s:.0f} s; {daemon.model('text')['model']}",
            flush=True,
        )


async def measure(daemon: Daemon, minutes: float, writer: str, faults: list[str]) -> None:
    observer = Observer(daemon)
    await daemon.wait(lambda status: daemon.get("/")[0] == 200, "the page")
    page_s = observer.elapsed_s()
    async with observer.watching():
        await daemon.aired(1)
        speech_s = observer.elapsed_s()
        async with asyncio.timeout(_LONGEST_HANDOVER_S):
            while not observer.samples or observer.samples[-1].writer != writer:  # noqa: ASYNC110
                await asyncio.sleep(1)
        began_s, cpu_s, before = observer.elapsed_s(), dict(observer.cpu_s), daemon.channel()
        await asyncio.gather(asyncio.sleep(minutes * 60), drill(observer, faults))
    after, samples = daemon.channel(), [each for each in observer.samples if each.at_s >= began_s]
    settled = [each.buffers_s["main"] for each in samples if each.at_s > speech_s + 120]
    share = sum(each.writer == writer for each in samples) / len(samples)
    observer.report(
        {
            "Page up": f"{page_s:.1f} s",
            "First speech": f"{speech_s:.1f} s",
            "Writer": f"{writer} from {began_s:.0f} s, and then for {share:.0%} of the time",
            "Auto said": daemon.model("text")["choice"] or "nothing",
            "Dead air from then": f"{after['dead_air_s'] - before['dead_air_s']:.1f} s",
            "Reruns from then": f"{after['rerun_s'] - before['rerun_s']:.1f} s",
            "Cores from then": _cores(cpu_s, observer.cpu_s, samples[-1].at_s - began_s),
            "Peak memory from then (sum of PSS)": _peak(samples),
            "Peak memory of the whole run": _peak(observer.samples),
            "Lowest buffer after 2 min": f"{min(settled)} s" if settled else "not reached",
            "Pictures made": round(metric(daemon, "stage_seconds_count", stage="image")),
            "Incidents": [
                (each["fault"], each["remedy"]) for each in daemon.json("/api/incidents")
            ],
        }
    )
    print("\n" + "\n".join(each["text"] for each in observer.judged.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--model", help="a text model to name in place of auto")
    parser.add_argument("--drills", nargs="+", default=[], choices=drills_for("text", ""))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    leave_the_network()
    named = [f"models.text=[{{backend: transformers, model: '{args.model}'}}]"]
    settings = [LOAD, *(named if args.model else []), f"drills={bool(args.drills)}", *args.set]
    config = load_config(None, settings)
    if (choice := choice_for(config)) and choice.worth_preparing and not choice.ready:
        parser.error(f"{choice.why}. Run `storycast fetch --tune` first, or give --model")
    writer = str(with_chosen_writer(config).models.text[0].model)
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder), *settings, config=None) as daemon,
    ):
        asyncio.run(measure(daemon, args.minutes, writer, args.drills))


if __name__ == "__main__":
    main()
