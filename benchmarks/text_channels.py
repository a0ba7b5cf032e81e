"""What a second channel costs the text worker, in memory and in tokens/s.

It takes the tuned model if there is one: see `storycast fetch --tune`.
Run from the repository root: python -m benchmarks.text_channels
"""

import argparse
import json
import time
from dataclasses import replace

import psutil

from daemon.workers.system import trim_heap
from stages.backend import Context
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import Exchange, TextJob, TextSpec

TURN_TOKENS = 16
PERSONAS = {
    "bedtime": "You tell a gentle story of Mira, who keeps a lighthouse.",
    "noir": "Rain, neon and lies: narrate the cases of Detective Vane.",
}


def filled(backend, name, window):
    """A job whose prompt and reply fill the window."""
    lengths = dict.fromkeys(("target_tokens", "min_tokens", "max_tokens"), TURN_TOKENS)
    job = TextJob(name, PERSONAS[name], "Go on.", **lengths)
    while True:
        reply = f"On night {len(job.history)} of the {name} tale, a letter came to the door."
        longer = replace(job, history=(*job.history, Exchange(job.request, reply)))
        if backend.prompt_length(longer) > window - TURN_TOKENS:
            return job
        job = longer


def turn(backend, job):
    """Return the next job, and the seconds that this one took."""
    began = time.perf_counter()
    reply = "".join(backend.generate(job))
    seconds = time.perf_counter() - began
    return replace(job, history=(*job.history, Exchange(job.request, reply))), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="by default, the default model")
    parser.add_argument("--window", type=int, default=2048)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--tuning", choices=("auto", "off"), default="auto")
    args = parser.parse_args()
    spec = TextSpec(
        backend="transformers", model=args.model, context_tokens=args.window, tuning=args.tuning
    )
    backend = TransformersBackend(spec, Context(threads=args.threads))

    jobs, resident, cached = {}, [], []
    for name in PERSONAS:
        job = filled(backend, name, args.window)
        turn(backend, job)
        backend.canary()  # As in a worker, where it frees what the turn worked in.
        trim_heap()
        resident.append(psutil.Process().memory_info().rss / 2**20)
        cached.append(backend._clone.slots.tokens)
        # Leave room for the timed turns, so that none of them trims the history.
        jobs[name] = replace(job, history=job.history[: -(4 * args.rounds + 2)])
    for name in PERSONAS:
        jobs[name], _ = turn(backend, jobs[name])

    # In the order A A B B, every other turn follows a switch, at the same context lengths.
    seconds = {"alternating": 0.0, "one_persona": 0.0}
    for name in [*PERSONAS] * args.rounds:
        for kind in seconds:
            jobs[name], took = turn(backend, jobs[name])
            seconds[kind] += took
    rates = {kind: 2 * args.rounds * TURN_TOKENS / total for kind, total in seconds.items()}

    began = time.perf_counter()
    for _ in range(5):
        backend.canary()
    canary_s = (time.perf_counter() - began) / 5
    result = {
        "runtime": backend.runtime.name,
        "cached_tokens": cached,
        "resident_mib": [round(size) for size in resident],
        "second_channel_percent": round(100 * (resident[1] / resident[0] - 1), 1),
        "tokens_per_s": {kind: round(rate, 2) for kind, rate in rates.items()},
        "alternating_percent": round(100 * rates["alternating"] / rates["one_persona"], 1),
        "canary_percent_of_100_tokens": round(canary_s * rates["one_persona"], 1),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
