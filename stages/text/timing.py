"""Times a local text model as it would run on air. Import it in workers only."""

import time
from collections import deque
from collections.abc import Iterable
from itertools import islice

import psutil

from stages.backend import Context
from stages.text.local.backend import TransformersBackend
from stages.text.local.loading import model_name
from stages.text.local.tuned.prose import PARAGRAPHS
from stages.text.protocol import TextJob, TextSpec
from stages.text.speed import Speed, keep_speed

_TOKENS = 24


def _timed(pieces: Iterable[str]) -> tuple[float, float]:
    """Seconds and core-seconds. At the lowest priority the clock also counts waits for a core,
    so work is never taken to have lasted longer than the CPU time that it used."""
    began, used = time.perf_counter(), time.process_time()
    deque(pieces, maxlen=0)
    core_s = time.process_time() - used
    return min(time.perf_counter() - began, core_s), core_s


def measure(spec: TextSpec, context: Context) -> Speed:
    """For a worker that has done nothing else, since its start-up and its size are counted."""
    backend = TransformersBackend(spec, context)
    process = psutil.Process()
    load_s = min(time.time() - process.create_time(), time.process_time())
    context.progress(f"timing {model_name(spec)}")
    readings, writings = [], []
    for story in (PARAGRAPHS[:2], PARAGRAPHS[2:]):
        # Cut to a length that fits the window, even at a token for each character.
        told = " ".join(story)[: backend.window // 2 - _TOKENS]
        count = _TOKENS + 1  # The first token comes with the prompt's last pass.
        job = TextJob("", told, "Go on.", target_tokens=count, min_tokens=count, max_tokens=count)
        pieces = backend.generate(job)
        # The first piece comes when the prompt has been read.
        readings.append(_timed(islice(pieces, 1))[0] / backend.prompt_length(job))
        writings.append(_timed(pieces))
    writing_s, core_s = min(writings)
    speed = Speed(
        runtime=backend.runtime.name,
        tuned=backend.runtime.tuned,
        write_s=writing_s / _TOKENS,
        read_s=min(readings),
        cores=core_s / writing_s,
        load_s=load_s,
        memory_bytes=process.memory_info().rss,
        at=time.time(),
    )
    keep_speed(spec, context.threads, speed)
    return speed
