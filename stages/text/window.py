"""Fits a job into a context window by dropping its oldest history."""

import zlib
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from stages.faults import Cause, Fault
from stages.text.protocol import Exchange, TextJob

# Text longer than this cannot fit, so it is not worth tokenizing.
_MOST_CHARS_PER_TOKEN = 16


def _rank(exchange: Exchange) -> int:
    return zlib.crc32((exchange.request + exchange.reply).encode(errors="replace"))


def fit(job: TextJob, room: int, measure: Callable[[TextJob], int]) -> TextJob:
    """Return the job with a history that lets `measure` stay within `room` tokens."""

    def fits(dropped: int) -> bool:
        kept = job.history[dropped:]
        chars = len(job.system) + len(job.request) + len(job.opening)
        chars += sum(len(exchange.request) + len(exchange.reply) for exchange in kept)
        return chars <= room * _MOST_CHARS_PER_TOKEN and measure(replace(job, history=kept)) <= room

    if fits(0):
        return job
    count = len(job.history)
    if not fits(count):
        raise Fault(
            "prompt_too_long",
            f"even without history the prompt is over the {room} tokens that the window leaves it; "
            "shorten the premise or the system prompt, or raise `context_tokens`",
            Cause.INPUT,
        )
    first = bisect_left(range(count), True, key=fits)
    # Dropping one exchange a turn would spoil the cache every turn. The exchange with the lowest
    # hash stays the lowest for several turns, and choosing it needs no memory of earlier jobs,
    # so a job gives the same prompt after an eviction or in a new process.
    starts = range(first, count - (count - first) // 3)
    start = min(starts, key=lambda index: _rank(job.history[index]), default=count)
    return replace(job, history=job.history[start:])
