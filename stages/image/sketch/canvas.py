"""Paint on floats. Lengths are in picture heights: y runs from 0 to 1, x from 0 to `width`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from stages.backend import Floats
from stages.image.sketch.shapes import Shape

_SUPERSAMPLE = 3


def planes_of(picture: Image.Image) -> Floats:
    return np.array([np.asarray(band) for band in picture.split()], np.float32) / np.float32(255)


@lru_cache(maxsize=2)
def _brushwork(columns: int, rows: int) -> Floats:
    """Blotches, strokes and the tooth of the paper, around zero."""
    noise, total = np.random.default_rng(0), np.zeros((rows, columns), np.float32)
    for across, down, strength in (
        (9, 9, 0.05),
        (24, 30, 0.035),
        (40, 130, 0.03),
        (230, 230, 0.04),
    ):
        knots = noise.standard_normal((down, across * columns // rows + 1), np.float32)
        layer = Image.fromarray(knots * np.float32(strength))
        total += np.asarray(layer.resize((columns, rows), Image.Resampling.BICUBIC))
    return total


class Canvas:
    def __init__(self, columns: int, rows: int, seed: int) -> None:
        self.columns, self.rows = columns, rows
        self.width = columns / rows
        self.xs = (np.arange(columns, dtype=np.float32) + 0.5) / np.float32(rows)
        self.ys = (np.arange(rows, dtype=np.float32)[:, None] + 0.5) / np.float32(rows)
        # One plane a colour: blending planes is several times faster than interleaved pixels.
        self.planes = np.zeros((3, rows, columns), np.float32)
        self.noise = np.random.default_rng(seed)
        self.light = (0.0, 0.0)
        """Where rim light comes from."""
        self._cover: Floats | None = None

    def fill(
        self,
        shape: Shape,
        colour: Floats,
        alpha: float = 1,
        *,
        to: Floats | None = None,
        span: tuple[float, float] | None = None,
        fade: bool = False,
        fade_across: tuple[float, float] | None = None,
        rim: Floats | None = None,
        holes: Shape | None = None,
    ) -> None:
        """Down `span`, or the shape's own height, the colour turns to `to`, or fades away."""
        if not shape:
            return
        points = np.concatenate(shape)
        low, high = points.min(axis=0), points.max(axis=0)
        left, top, right, bottom = self._window(low[0], low[1], high[0], high[1])
        if left >= right or top >= bottom:
            return
        sheet = Image.new("L", ((right - left) * _SUPERSAMPLE, (bottom - top) * _SUPERSAMPLE))
        draw = ImageDraw.Draw(sheet)
        for polygons, value in ((shape, 255), (holes or [], 0)):
            for outline in polygons:
                pixels = (outline * self.rows - (left, top)) * _SUPERSAMPLE
                draw.polygon(pixels.ravel().tolist(), fill=value)
        mask = np.asarray(sheet.reduce(_SUPERSAMPLE), np.float32) * np.float32(alpha / 255)
        start, end = span or (low[1], high[1])
        down = np.clip((self.ys[top:bottom] - start) / (end - start + 1e-6), 0, 1)
        down = down.astype(np.float32)
        paint = colour[:, None, None]
        if to is not None:
            paint = paint + (to - colour)[:, None, None] * down
        if fade:
            mask *= 1 - down
        if fade_across:
            mask *= np.clip((fade_across[1] - self.xs[left:right]) / np.diff(fade_across), 0, 1)
        self.blend(mask, paint, left, top)
        if self._cover is not None:
            cover = self._cover[top:bottom, left:right]
            np.maximum(cover, mask, out=cover)
        if rim is not None:
            self._rim(mask, rim, left, top)

    def blend(self, mask: Floats, colour: Floats, left: int = 0, top: int = 0) -> None:
        region = self.planes[:, top : top + mask.shape[0], left : left + mask.shape[1]]
        for plane, paint in zip(region, colour, strict=True):
            change = paint - plane
            change *= mask
            plane += change

    def glow(
        self, x: float, y: float, radius: float, colour: Floats, alpha: float, tall: float = 1
    ) -> None:
        wide, high = 2.3 * radius, 2.3 * radius * tall
        left, top, right, bottom = self._window(x - wide, y - high, x + wide, y + high)
        across = np.exp(-(((self.xs[left:right] - x) / radius) ** 2))
        down = np.exp(-(((self.ys[top:bottom] - y) / (radius * tall)) ** 2)) * alpha
        self.blend(down.astype(np.float32) * across.astype(np.float32), colour, left, top)

    def mist(self, y: float, depth: float, colour: Floats, alpha: float) -> None:
        _, top, _, bottom = self._window(0, y - 2 * depth, 0, y + 2 * depth)
        if top < bottom:
            band = np.exp(-(((self.ys[top:bottom] - y) / depth) ** 2) * 1.3) * alpha
            wisps = self.field(5, 7, bottom - top) * 0.9 + 0.35
            self.blend(np.minimum(wisps * band.astype(np.float32), 1), colour, 0, top)

    def field(self, across: int, down: int, rows: int) -> Floats:
        """Smooth noise from about 0 to 1, as wide as the canvas."""
        knots = Image.fromarray(self.noise.random((down, across), np.float32))
        return np.array(knots.resize((self.columns, rows), Image.Resampling.BICUBIC), np.float32)

    def reflect(self, y: float, alpha: float, cover: Floats | None = None) -> None:
        """Mirror what is above `y` into rippled water below it."""
        line = int(np.clip(round(y * self.rows), 1, self.rows - 1))
        count = min(line, self.rows - line)
        depth = np.arange(count) / self.rows
        sway = np.sin(np.sqrt(depth) * 150) + self.noise.normal(0, 0.5, count)
        shifts = (sway * (0.001 + depth * 0.022) * self.rows).astype(int)
        mirror = np.empty((3, count, self.columns), np.float32)
        mask = np.full((count, self.columns), alpha, np.float32)
        columns = np.arange(self.columns)
        for row, shift in enumerate(shifts):
            source = columns + shift
            mirror[:, row] = self.planes[:, line - 1 - row].take(source, axis=1, mode="clip")
            if cover is not None:
                mask[row] *= cover[line - 1 - row].take(source, mode="clip")
        self.blend(mask, mirror, 0, line)

    @contextmanager
    def afloat(self, y: float) -> Iterator[None]:
        """What is filled inside this block stands in water at `y`, and is mirrored in it."""
        cover = self._cover = np.zeros((self.rows, self.columns), np.float32)
        yield
        self._cover = None
        self.reflect(y, 0.5, cover)

    def cover(self, picture: Image.Image, left: int = 0, top: int = 0) -> None:
        """Copy an opaque picture in, at a position in pixels."""
        self.lay(planes_of(picture.convert("RGBA")), left, top)

    def lay(self, rgba: Floats, left: int = 0, top: int = 0) -> None:
        """Blend four planes in, at a position in pixels. They may reach past the edges."""
        rgba = rgba[:, max(-top, 0) : max(self.rows - top, 0)]
        rgba = rgba[:, :, max(-left, 0) : max(self.columns - left, 0)]
        if rgba.size:
            self.blend(rgba[3], rgba[:3], max(left, 0), max(top, 0))

    def picture(self) -> Image.Image:
        bands = (np.clip(self.planes, 0, 1) * 255 + 0.5).astype(np.uint8)
        return Image.merge("RGB", [Image.fromarray(band) for band in bands])

    def zoom(self, x: float, y: float, factor: float, softness: int = 1) -> None:
        """Move in on a point, which stays where it is. `softness` puts it all out of focus."""
        left, top = (at * self.rows * (1 - 1 / factor) for at in (x, y))
        part = (left, top, left + self.columns / factor, top + self.rows / factor)
        size, smooth = (self.columns, self.rows), Image.Resampling.BILINEAR
        small = (self.columns // softness, self.rows // softness)
        for plane in self.planes:
            near = Image.fromarray(plane).resize(small, smooth, part)
            plane[:] = np.asarray(near.resize(size, smooth))

    def brush(self) -> None:
        """Let the paint lie thick and thin, as gouache does. Black and white stay as they are."""
        for plane in self.planes:
            thick = 1 - plane
            thick *= plane
            thick *= _brushwork(self.columns, self.rows)
            plane -= thick

    def finish(self) -> Floats:
        """Darken the corners, add the grain of paper, and give height × width × RGB."""
        paper = self.noise.random((self.rows, self.columns), np.float32)
        paper *= 0.036
        # Each sheet has its own mottle, so two pictures of one room never pass for a stuck model.
        paper += self.field(7, 4, self.rows) * np.float32(0.03)
        paper += 1.005 - 0.2 * (self.xs / self.width - 0.5) ** 2
        paper -= 0.1 * (self.ys - 0.5) ** 2
        self.planes *= paper
        return np.stack(list(np.clip(self.planes, 0, 1, out=self.planes)), axis=-1)

    def _rim(self, mask: Floats, colour: Floats, left: int, top: int) -> None:
        step = max(1, round(self.rows / 400))
        rows, columns = mask.shape
        xs = self.xs[left : left + columns] - self.light[0]
        padded = np.pad(mask, ((step, 0), (1, 1)), "edge")
        if top:
            padded[:step] = 0
        towards = 0 if xs.mean() > 0 else 2
        edge = np.maximum(mask - padded[:rows, towards : towards + columns], 0)
        edge *= (0.25 + 0.55 * np.exp(-((xs / 0.55) ** 2))).astype(np.float32)
        self.blend(edge, colour, left, top)

    def _window(self, left: float, top: float, right: float, bottom: float) -> tuple[int, ...]:
        edges = (left, self.columns, 0), (top, self.rows, 0)
        ends = (right, self.columns, 1), (bottom, self.rows, 1)
        return tuple(min(max(int(v * self.rows) + up, 0), most) for v, most, up in edges + ends)
