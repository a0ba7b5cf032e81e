"""Lays a picture out once, so that each frame of its drift is only a copy."""

import io
import math
import zlib
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from stages.graphics.planes import SUBSAMPLING, Box, Bytes, Frame, even, to_yuv
from stages.graphics.settings import VideoSettings

_PHASES = 4
"""Positions per pixel. Whole-pixel steps judder at this speed."""
_TRAVEL = 0.06
_SWEEP_S = 18.0
_MAX_PIXELS = 8192 * 8192


@dataclass(frozen=True)
class _Drift:
    """A window on a larger canvas. Each plane is kept at every sub-pixel shift."""

    window: Box
    shifts: tuple[tuple[Bytes, ...], ...]
    travel: int
    vertical: bool
    backwards: bool

    def offset(self, age_s: float) -> int:
        # Already under way when it fades in; a held picture swings gently back.
        along = (1 - math.cos(math.pi * (age_s / _SWEEP_S + 0.15))) / 2
        return round((1 - along if self.backwards else along) * self.travel * _PHASES)

    def draw(self, frame: Frame, offset: int) -> None:
        for plane, shifts, step in zip(frame.planes, self.shifts, SUBSAMPLING, strict=True):
            left, top, right, bottom = (edge // step for edge in self.window)
            whole, phase = divmod(offset, len(shifts))
            source = shifts[phase][whole:] if self.vertical else shifts[phase][:, whole:]
            plane[top:bottom, left:right] = source[: bottom - top, : right - left]


@dataclass(frozen=True, eq=False)
class Still:
    """What fills the screen behind the overlays."""

    base: Frame | None
    drift: _Drift | None = None

    def offset(self, age_s: float) -> int:
        """How far it has drifted, in steps of less than a pixel."""
        return self.drift.offset(age_s) if self.drift else 0

    def draw(self, frame: Frame, offset: int) -> None:
        if self.base:
            frame.data[:] = self.base.data
        if self.drift:
            self.drift.draw(frame, offset)


def prepare_still(jpeg: bytes, video: VideoSettings) -> Still:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as file:
        if file.width * file.height > _MAX_PIXELS:
            raise ValueError(f"{file.width}x{file.height} is over {_MAX_PIXELS:,} pixels")
        image = file.convert("RGB")
    window = _window(image.width / image.height, video)
    size = (window[2] - window[0], window[3] - window[1])
    full_bleed = size == (video.width, video.height)
    if not video.motion:
        screen = _surround(image, window, video)
        screen.paste(ImageOps.fit(image, size, Image.Resampling.LANCZOS), window[:2])
        return Still(Frame.of(screen))
    base = None if full_bleed else Frame.of(_surround(image, window, video))
    return Still(base, _drift(image, window, zlib.crc32(jpeg)))


def _window(aspect: float, video: VideoSettings) -> Box:
    if 0.8 <= aspect / (video.width / video.height) <= 1.25:
        return (0, 0, video.width, video.height)
    # As on the page of a picture book, the words go below the picture.
    room = video.height * (0.765 if video.captions else 0.9)
    width = max(2, even(min(room * aspect, video.width * 0.92)))
    height = max(2, even(min(room, width / aspect)))
    left = even((video.width - width) / 2)
    top = even(video.height * (0.04 if video.captions else 0.05) + (room - height) / 2)
    return (left, top, left + width, top + height)


def _surround(image: Image.Image, window: Box, video: VideoSettings) -> Image.Image:
    """The picture's own colours, blurred and darkened, with a shadow and a fine border."""
    scale = 90 / video.height
    small = ImageOps.fit(image, (max(1, round(video.width * scale)), 90), Image.Resampling.BILINEAR)
    small = ImageEnhance.Color(small.filter(ImageFilter.GaussianBlur(7))).enhance(1.25)
    light = Image.radial_gradient("L").resize(small.size).point(lambda far: 140 - far * 0.36)
    left, top, right, bottom = (edge * scale for edge in window)
    ImageDraw.Draw(light).rectangle((left - 1, top, right, bottom + 1), fill=20)
    light = light.filter(ImageFilter.GaussianBlur(2.5))
    small = Image.composite(small, Image.new("RGB", small.size, (5, 6, 10)), light)
    screen = small.resize((video.width, video.height), Image.Resampling.BICUBIC)
    edge = max(1, round(video.height / 360))
    border = (window[0] - edge, window[1] - edge, window[2] + edge - 1, window[3] + edge - 1)
    ImageDraw.Draw(screen, "RGBA").rectangle(border, fill=(244, 232, 208, 170))
    return screen


def _drift(image: Image.Image, window: Box, choice: int) -> _Drift:
    width, height = window[2] - window[0], window[3] - window[1]
    vertical = choice % 4 == 0
    travel = even((height if vertical else width) * _TRAVEL)
    spare = (0, travel + 4) if vertical else (travel + 4, 0)
    canvas = ImageOps.fit(image, (width + spare[0], height + spare[1]), Image.Resampling.LANCZOS)
    shifts = tuple(
        _shifts(np.asarray(plane.reduce(step)), _PHASES * step, vertical)
        for plane, step in zip(to_yuv(canvas), SUBSAMPLING, strict=True)
    )
    return _Drift(window, shifts, travel, vertical, backwards=bool(choice & 4))


def _shifts(plane: Bytes, count: int, vertical: bool) -> tuple[Bytes, ...]:
    """By a quadratic B-spline, which is equally soft at every shift and so does not shimmer."""
    padding = ((1, 1), (0, 0)) if vertical else ((0, 0), (1, 1))
    wide = np.pad(plane, padding, mode="edge").astype(np.uint16)
    taps = (
        [wide[:-2], wide[1:-1], wide[2:]]
        if vertical
        else [wide[:, :-2], wide[:, 1:-1], wide[:, 2:]]
    )
    shifts = []
    for phase in range(count):
        before, after = round(128 * (1 - phase / count) ** 2), round(128 * (phase / count) ** 2)
        total = taps[0] * before + taps[1] * (256 - before - after) + taps[2] * after + 128
        shifts.append((total >> 8).astype(np.uint8))
    return tuple(shifts)
