"""A real playout of painted pictures, captions and a voice-like sound, to measure against."""

import asyncio
import io
import itertools
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

import numpy as np
from PIL import Image

from daemon.system.tasks import crew
from stages.backend import Context
from stages.encoding.packets import Track
from stages.graphics.settings import VideoSettings
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from stages.playout.feed import Feed
from stages.playout.playout import Playout
from stages.segment import SAMPLE_RATE, Line, Passage, Picture, Segment, Speech

VIDEO = VideoSettings(width=1280, height=720, fps=30)
PICTURE_S = 15
"""A picture stays this long, so any stretch of this length holds one cross-fade."""
WIDE, SQUARE = (1280, 720), (512, 512)
_SETTLE_S = 1.0

_SCENES = (
    "a lighthouse on a rocky shore at dusk, a fox and a boat",
    "a cottage in a forest with a river and a bridge, morning",
    "a town street in the snow at night, lanterns",
)
_SENTENCES = (
    "The fox came back at dusk, with a letter held gently between its teeth.",
    "Mira read it twice by the light of the lamp, and looked out to sea.",
    "Far beyond the rocks, a small boat was turning slowly towards home.",
)
_SEGMENT_S = PICTURE_S / len(_SENTENCES)


@cache
def _pictures(size: tuple[int, int]) -> tuple[Picture, ...]:
    sketch = Sketch(ImageSpec(backend="sketch", width=size[0], height=size[1]), Context())
    pictures = []
    for scene in _SCENES:
        jpeg = io.BytesIO()
        pixels = np.clip(sketch.paint(ImageJob(scene)) * 255, 0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(jpeg, "JPEG", quality=90)
        pictures.append(Picture(jpeg.getvalue(), "sketch"))
    return tuple(pictures)


@cache
def _voice() -> Speech:
    """Harmonics and breath in syllables, since a pure tone would flatter the encoder."""
    at_s = np.arange(round(_SEGMENT_S * SAMPLE_RATE)) / SAMPLE_RATE
    phase = 2 * np.pi * np.cumsum(190 + 30 * np.sin(5 * at_s)) / SAMPLE_RATE
    sound = np.random.default_rng(0).normal(0, 0.1, len(at_s))
    for harmonic in range(1, 16):
        sound += np.sin(harmonic * phase) / harmonic
    return Speech((sound * np.sin(12 * at_s) ** 2 * 6000).astype("<i2").tobytes())


def segment(seq: int, size: tuple[int, int], held: bool = False) -> Segment:
    """With `held`, the first picture is the only one."""
    turn, place = divmod(seq, len(_SENTENCES))
    text, pictures = _SENTENCES[place], _pictures(size)
    picture = None if place or (held and turn) else pictures[turn % len(pictures)]
    return Segment("bench", seq, Passage(text, (Line(text),)), _voice(), picture)


@asynccontextmanager
async def on_air(
    size: tuple[int, int] = WIDE, still: bool = False, *, taking: tuple[Track, ...] = ()
) -> AsyncIterator[Feed]:
    """The tracks in `taking` are made and thrown away, whoever else wants them."""
    feed = Feed()
    playout = Playout(feed, VIDEO, None, lambda aired: None)
    playout.motion = not still
    playout.add(segment(0, size))

    async def keep_filled() -> None:
        for seq in itertools.count(1):
            playout.add(segment(seq, size, held=still))
            await asyncio.sleep(max(0.0, playout.buffer_s - PICTURE_S))

    with feed.subscribe(*taking) as packets:

        async def drain() -> None:
            async for _ in packets:
                pass

        async with crew() as tasks:
            tasks.start("fill", keep_filled())
            tasks.start("drain", drain())
            tasks.start("playout", playout.run())
            await asyncio.sleep(_SETTLE_S)
            yield feed


async def cores(seconds: float, cpu_s: Callable[[], float] = time.process_time) -> float:
    """What is used while the caller waits this long."""
    began_s, used_s = time.monotonic(), cpu_s()
    await asyncio.sleep(seconds)
    return (cpu_s() - used_s) / (time.monotonic() - began_s)
