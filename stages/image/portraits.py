"""The reference portrait of each character: the user's drawing, or one that is painted once."""

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from stages.backend import Floats
from stages.faults import Cause, Fault
from stages.image.artwork import read_artwork
from stages.image.checks import check_pixels
from stages.image.protocol import Figure, ImageJob, Shot
from stages.runtime.tuning import cache_folder

log = logging.getLogger(__name__)

KEPT = 256
MOST_IN_A_PICTURE = 3
STRENGTHS = {"close": 1.0, "medium": 0.8, "wide": 0.6, "insert": 0.0}
"""A portrait also pulls a picture towards its own framing, which a wide shot can least afford."""
_SIDE = 512
_TRIES = 3


def sitters(shot: Shot | None, room: int) -> list[Figure]:
    """Those whose portraits guide a shot, from left to right, which is the cast's order."""
    if not shot or shot.framing == "insert":
        return []
    speakers_first = sorted(shot.who, key=lambda one: not one.speaks)
    chosen = speakers_first[: 1 if shot.framing == "close" else room]
    return sorted(chosen, key=lambda one: (one.rank is None, one.rank, one.name))


def _squared(drawing: Image.Image) -> Image.Image:
    """The encoder sees only a square from the middle, which would cut off a tall figure's head."""
    paper = Image.new("RGBA", drawing.size, "white")
    paper.alpha_composite(drawing)
    return ImageOps.pad(paper.convert("RGB"), (_SIDE, _SIDE), color="white")


def _store(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{os.getpid()}")
    try:
        picture.save(unfinished, "PNG")
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    with suppress(FileNotFoundError):  # Another worker is clearing up too.
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-KEPT]:
            old.unlink()


class Portraits:
    def __init__(self) -> None:
        self._folder = cache_folder().with_name("portraits")
        self._failures = Counter[str]()

    def of(
        self, figure: Figure, job: ImageJob, paint: Callable[[ImageJob], Floats]
    ) -> Image.Image | None:
        """`None` for someone who has no look, or whose portrait came out badly."""
        if figure.picture:
            try:
                return _squared(read_artwork(figure.picture))
            except ValueError as error:
                log.warning("%s; a painted portrait stands in", error)
        if not figure.look:
            return None
        key = hashlib.sha256(ascii((figure.name, figure.look, job.style)).encode()).hexdigest()
        name = re.sub(r"[^a-z0-9]+", "-", figure.name.lower()).strip("-")[:40] or "portrait"
        path = self._folder / f"{name}-{key[:12]}.png"
        with suppress(ValueError):
            stored = read_artwork(path)
            with suppress(OSError):
                os.utime(path)
            return _squared(stored)
        if (tried := self._failures[key]) >= _TRIES:
            return None
        # The seed follows from the character, so a lost portrait is painted the same again.
        scene = f"portrait of {figure.look.rstrip('.')}, alone, facing the viewer"
        pixels = self._checked(
            paint, ImageJob(scene, job.style, job.negative, int(key[:7], 16) + tried)
        )
        if pixels is None:
            self._fail(key)
            return None
        portrait = Image.fromarray(np.round(pixels.clip(0, 1) * 255).astype(np.uint8))
        portrait = ImageOps.fit(portrait, (min(*portrait.size, _SIDE),) * 2, centering=(0.5, 0.2))
        try:
            _store(portrait, path)
        except OSError as error:
            log.warning("a portrait cannot be stored, and will be painted again: %s", error)
        return _squared(portrait.convert("RGBA"))

    def _fail(self, key: str) -> None:
        if len(self._failures) >= KEPT:
            self._failures.clear()
        self._failures[key] += 1

    @staticmethod
    def _checked(paint: Callable[[ImageJob], Floats], job: ImageJob) -> Floats | None:
        """A bad portrait is no fault by itself. If the model is damaged, the scene will show it."""
        pixels = None
        try:
            pixels = paint(job)
            check_pixels(pixels)
        except Fault as fault:
            if pixels is None and fault.cause is not Cause.FILTERED:
                raise
            log.warning("a portrait was refused: %s", fault)
            return None
        return pixels
