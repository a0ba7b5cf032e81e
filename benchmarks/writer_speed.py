"""What huge pages and a guesser gain a tuned writer: python -m benchmarks.writer_speed

Each way runs in a process of its own, on one thread. They take turns, round after round.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from itertools import islice
from statistics import median

from benchmarks.premises import PREMISES
from daemon.workers.spawning import HUGE_PAGES, LIBRARY_SETTINGS
from stages.backend import Context
from stages.story import prompts
from stages.story.persona import Persona
from stages.text.auto import LARGE
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import Exchange, TextJob, TextSpec

WAYS = {
    "tuned": ({}, None),
    "with huge pages": (HUGE_PAGES, None),
    "with huge pages and the guesser": (HUGE_PAGES, "auto"),
}
TOKENS = 80
LENGTHS = dict.fromkeys(("target_tokens", "min_tokens", "max_tokens"), TOKENS)


def write(spec, premise):
    """Two scenes, sampled as on air. Gives the seconds spent on reading and on writing."""
    backend = TransformersBackend(spec, Context(threads=1))
    persona, history, reading_s, writing_s = Persona(premise=premise), (), 0.0, 0.0
    for request in ("Write the first scene.", "Write the next scene."):
        system, sampling = f"{persona.system}\n{premise}", prompts.sampling(persona)
        pieces = backend.generate(
            TextJob("", system, request, history, sampling=sampling, **LENGTHS)
        )
        began = time.perf_counter()
        reply = "".join(islice(pieces, 1))
        read = time.perf_counter()
        reply += "".join(pieces)
        reading_s, writing_s = reading_s + read - began, writing_s + time.perf_counter() - read
        history += (Exchange(request, reply),)
    return {"reading_s": reading_s, "writing_s": writing_s, "note": backend.runtime.detail}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=LARGE)
    parser.add_argument("--rounds", type=int, default=3, help="each has another premise")
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    spec = TextSpec(backend="transformers", model=args.model, device="cpu")
    if args.one:
        spec = spec.model_copy(update={"guesser": WAYS[args.one[0]][1]})
        print(json.dumps(write(spec, args.one[1])))
        return
    verdict = TransformersBackend.tune(spec, Context())
    print(verdict.detail, verdict.facts, sep="\n")
    runs = defaultdict(list)
    for entry in PREMISES[: args.rounds]:
        for way, (pages, _) in WAYS.items():
            words = ["--model", args.model, "--one", way, entry["premise"]]
            command = [sys.executable, "-m", __spec__.name, *words]
            environment = {**LIBRARY_SETTINGS, **os.environ, **pages}
            runs[way].append(
                json.loads(subprocess.check_output(command, env=environment, timeout=900))
            )
    print("| Way | Tokens/s in each round | Median | Reading, s | Note |\n" + "|---" * 5 + "|")
    for way, results in runs.items():
        rates = [2 * TOKENS / each["writing_s"] for each in results]
        shown = ", ".join(f"{rate:.1f}" for rate in rates)
        reading_s = median(each["reading_s"] for each in results)
        print(f"| {way} | {shown} | {median(rates):.1f} | {reading_s:.1f} | {results[0]['note']} |")


if __name__ == "__main__":
    main()
