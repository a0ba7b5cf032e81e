"""Follows an image worker's memory over 200 pictures and 20 reloads of the test model.

Run from the repository root: python -m benchmarks.image_memory
"""

import argparse
import asyncio
import json
import sys
from collections import Counter
from itertools import cycle, product
from statistics import median

import psutil

from daemon.workers.process import launch_process
from daemon.workers.protocol import Listener, Load, Reload, Run, Verify
from rigs.network import ROOT
from stages.faults import Cause, Fault
from stages.image.protocol import ImageJob, ImageSpec

TRAINED = ROOT / "tests/models/tiny-diffusion"
SCENES = [
    f"{terrain} at {hour}"
    for terrain, hour in product(("sea", "forest", "desert"), ("noon", "sunset", "night"))
]


async def measure(model, reloads, pictures):
    """The resident size in MiB at load and after each round, and the pictures that were refused."""
    load = Load("image", ImageSpec(backend="diffusers", model=model))
    worker = await launch_process(load, Listener(lambda message: None, lambda: None))
    try:
        process, scenes, refused = psutil.Process(worker.pid), cycle(SCENES), Counter()
        resident = [process.memory_info().rss / 2**20]
        for number in range(reloads):
            await worker.call(Reload())
            await worker.call(Verify())
            for seed in range(number * pictures, (number + 1) * pictures):
                try:
                    await worker.call(Run(ImageJob(next(scenes), seed=seed)))
                except Fault as fault:
                    if fault.cause is Cause.PROCESS:
                        raise
                    refused[fault.name] += 1
            resident.append(process.memory_info().rss / 2**20)
            print(f"round {number + 1} of {reloads}: {resident[-1]:.1f} MiB", file=sys.stderr)
        return resident, refused
    finally:
        await worker.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=str(TRAINED), help="default: the test model")
    parser.add_argument("--reloads", type=int, default=20, help="at least 4")
    parser.add_argument("--pictures", type=int, default=10, help="after each reload")
    args = parser.parse_args()
    if args.reloads < 4:
        parser.error("--reloads must be at least 4")
    (loaded, *rounds), refused = asyncio.run(measure(args.model, args.reloads, args.pictures))
    # The first quarter is warm-up.
    quarter = args.reloads // 4
    early, late = median(rounds[quarter : 2 * quarter]), median(rounds[-quarter:])
    result = {
        "pictures": args.reloads * args.pictures,
        "reloads": args.reloads,
        "refused": refused,
        "loaded_mib": round(loaded, 1),
        "second_quarter_mib": round(early, 1),
        "last_quarter_mib": round(late, 1),
        "growth_percent": round(100 * (late / early - 1), 2),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
