"""A local text model's tokens a second, beside its peers and in a batch."""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from daemon.bench.rows import Row
from daemon.bench.text_peers import LlamaCpp, Stock
from stages.backend import Context
from stages.text.local.backend import TransformersBackend
from stages.text.local.loading import find_files
from stages.text.local.tuned.prose import PARAGRAPHS
from stages.text.protocol import TextJob, TextSpec

_UNIT = "tokens/s"
_LLAMA = "llama.cpp Q8_0"
_SHORT, _PREFILL, _LONG = 48, 256, 1024
_TOKENS = 24
_WORDS = " ".join(PARAGRAPHS).split() * 8


def _job(backend: TransformersBackend, slot: int, length: int) -> TextJob:
    """With a prompt of about this many tokens, of which each slot has its own."""
    job = TextJob(f"bench{slot}", f"{length}-{slot}.", "")
    job = replace(job, target_tokens=_TOKENS + 1, min_tokens=_TOKENS + 1, max_tokens=_TOKENS + 1)
    for count in range(1, len(_WORDS), 2 + length // 100):
        longer = replace(job, request=" ".join(_WORDS[:count]))
        if backend.prompt_length(longer) > length:
            break
        job = longer
    return job


def _speeds(backend: TransformersBackend, jobs: Sequence[TextJob]) -> tuple[float, float]:
    """Seconds to read the prompts, and then tokens a second in all, sampling included."""
    began = time.perf_counter()
    replies = [backend.generate(job) for job in jobs]
    for reply in replies:
        next(reply), next(reply)  # The opening, and the token that the prompt's logits give.
    read = time.perf_counter()
    for _ in range(_TOKENS):
        for reply in replies:
            next(reply)
    ended = time.perf_counter()
    for reply in replies:
        reply.close()
    return read - began, _TOKENS * len(jobs) / (ended - read)


def _in_turn(rounds: int, *runs: Callable[[], float | None]) -> list[float | None]:
    """The median of each, with the runs interleaved so that a busy spell hits them all."""
    results = zip(*([run() for run in runs] for _ in range(rounds)), strict=True)
    return [median(filter(None, each)) if any(each) else None for each in results]


def _row(key: str, work: str, ours: float | None, peer: str, theirs: float | None) -> Row:
    return Row(f"text.{key}", work, _UNIT, ours, peer, theirs, more_is_better=True)


def _batch_row(backend: TransformersBackend, key: str, lengths: list[int]) -> Row:
    jobs = [_job(backend, slot, length) for slot, length in enumerate(lengths)]
    # The harmonic mean is what the same four get when they take turns.
    together, alone = _in_turn(
        3,
        lambda: _speeds(backend, jobs)[1],
        lambda: len(jobs) / sum(1 / _speeds(backend, [job])[1] for job in jobs),
    )
    work = f"Text, a batch of four with {min(lengths)} to {max(lengths)} tokens behind them"
    return replace(_row(key, work, together, "one at a time", alone), target_gain=2.5)


def _long_rows(backend: TransformersBackend, llama: LlamaCpp) -> list[Row]:
    first, long = (min(length, backend.window - 2 * _TOKENS) for length in (_PREFILL, _LONG))
    job = _job(backend, 0, first)
    count = backend.prompt_length(job)
    prefill = count / _speeds(backend, [job])[0]
    reading = _row(
        "prefill", f"Text, reading {count} tokens", prefill, _LLAMA, llama.prefill(count)
    )
    job = _job(backend, 0, long)
    count = backend.prompt_length(job)
    ours, theirs = _speeds(backend, [job])[1], llama.decode(count, _TOKENS)
    writing = _row(
        "decode_long_prompt", f"Text, writing after {count} tokens", ours, _LLAMA, theirs
    )
    return [replace(writing, target_gain=0.9), reading]


def speed_rows(
    backend: TransformersBackend, spec: TextSpec, context: Context, quick: bool
) -> list[Row]:
    folder, job = find_files(spec, context.progress), _job(backend, 0, _SHORT)
    work, depth = "Text, writing", backend.prompt_length(job)
    if quick:
        row = _row("decode_vs_fp32", work, _speeds(backend, [job])[1], "", None)
        return [replace(row, note="a quick run leaves out the peers")]
    stock = Stock(folder, context.threads)
    with tempfile.TemporaryDirectory() as scratch:
        llama = LlamaCpp(folder, Path(scratch), context.threads)
        ours, plain, quantized = _in_turn(
            3,
            lambda: _speeds(backend, [job])[1],
            lambda: stock.decode(depth, _TOKENS),
            lambda: llama.decode(depth, _TOKENS),
        )
        against_llama = _row("decode_vs_llama_cpp", work, ours, _LLAMA, quantized)
        rows = [
            replace(_row("decode_vs_fp32", work, ours, "generate, fp32", plain), target_gain=2.5),
            replace(against_llama, target_gain=0.9, note=llama.trouble or llama.build),
            *_long_rows(backend, llama),
        ]
    if backend.batch_size < 4:
        note = f"{backend.runtime.name} takes {backend.batch_size} at a time here"
        return [*rows, Row("text.batch_of_four", "Text, a batch of four", _UNIT, None, note=note)]
    # Each reply attends to its own text, which a batch cannot share: so short and long differ.
    story = [min(length, backend.window - 2 * _TOKENS) for length in (150, 350, 550, 750)]
    return [
        *rows,
        _batch_row(backend, "batch_of_four", [32, 48, 64, 96]),
        _batch_row(backend, "batch_of_four_in_stories", story),
    ]
