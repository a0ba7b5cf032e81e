"""Times 2,000 generations on a tiny real model, with an oversize prompt every 100.

Run from the repository root: python -m benchmarks.text_endurance
"""

import argparse
import json
import os
import tempfile
import time
from statistics import median

import psutil

from rigs.text_endurance import SETTINGS, generations
from rigs.tiny_text import ARCHITECTURES, TUNABLE_SPREAD, build, save_tiny, tuned


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architecture", choices=ARCHITECTURES, default="llama")
    parser.add_argument("--count", type=int, default=2000, help="at least 400")
    parser.add_argument("--tuned", action="store_true", help="for llama and mistral")
    args = parser.parse_args()
    if args.count < 400:
        parser.error("--count must be at least 400")
    process, times_ms, refusals_ms, resident = psutil.Process(), [], [], []
    with tempfile.TemporaryDirectory() as folder:
        if args.tuned:
            os.environ["XDG_CACHE_HOME"] = folder
            model = save_tiny(f"{folder}/model", args.architecture, spread=TUNABLE_SPREAD)
            backend = tuned(model, **SETTINGS)
        else:
            backend = build(save_tiny(folder, args.architecture), **SETTINGS)
        began = time.perf_counter()
        for reply in generations(backend, args.count):
            (refusals_ms if reply is None else times_ms).append(1e3 * (time.perf_counter() - began))
            resident.append(process.memory_info().rss / 2**20)
            began = time.perf_counter()
    # Histories are still growing during the first 50.
    first, last = median(times_ms[50:250]), median(times_ms[-200:])
    result = {
        "generations": len(times_ms),
        "refused": len(refusals_ms),
        "first_200_median_ms": round(first, 2),
        "last_200_median_ms": round(last, 2),
        "last_over_first": round(last / first, 3),
        "slowest_ms": round(max(times_ms), 1),
        "slowest_refusal_ms": round(max(refusals_ms), 1),
        "resident_mib": [round(resident[250]), round(resident[-1])],
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
