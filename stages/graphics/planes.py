"""Frames as I420 planes in BT.709 limited range, and the blending done on them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Bytes = NDArray[np.uint8]
Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

SUBSAMPLING = (1, 2, 2)
_BT709 = (
    *(0.18259, 0.61423, 0.06201, 16.0),
    *(-0.10064, -0.33857, 0.43922, 128.0),
    *(0.43922, -0.39894, -0.04027, 128.0),
)


def even(value: float) -> int:
    return 2 * round(value / 2)


def to_yuv(image: Image.Image) -> tuple[Image.Image, ...]:
    """Three full-size planes."""
    return image.convert("RGB").convert("RGB", _BT709).split()


class Frame:
    """`planes` are views of `data`."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.data: Bytes = np.empty(width * height * 3 // 2, np.uint8)
        luma, chroma = np.split(self.data, [width * height])
        self.planes = (luma.reshape(height, width), *chroma.reshape(2, height // 2, width // 2))

    @classmethod
    def of(cls, image: Image.Image) -> "Frame":
        frame = cls(*image.size)
        for plane, source, step in zip(frame.planes, to_yuv(image), SUBSAMPLING, strict=True):
            plane[:] = np.asarray(source.reduce(step))
        return frame


def mix(target: Bytes, other: Bytes, share: float) -> None:
    """Replace `share` of `target` with `other`."""
    weight = round(share * 256)
    total = np.multiply(target, 256 - weight, dtype=np.uint16)
    total += np.multiply(other, weight, dtype=np.uint16)
    total >>= 8
    target[:] = total


@dataclass(frozen=True, eq=False)
class Sprite:
    """A translucent overlay, premultiplied so that drawing takes one multiply and one add."""

    left: int
    top: int
    colour: tuple[NDArray[np.uint16], ...]
    keep: tuple[NDArray[np.uint16], ...]

    @classmethod
    def of(cls, image: Image.Image, left: float, top: float) -> "Sprite":
        image = image.crop((0, 0, even(image.width + 0.5), even(image.height + 0.5)))
        alpha = np.asarray(image.getchannel("A"), np.float32) * np.float32(256 / 255)
        colour, keep = [], []
        for plane, step in zip(to_yuv(image), SUBSAMPLING, strict=True):
            cover = np.rint(alpha)
            weighted = np.asarray(plane) * cover
            if step == 2:
                # Average what is premultiplied, or hidden colours bleed in at the edges.
                share = _quads(cover)
                cover = np.rint(share / 4)
                weighted = _quads(weighted) / np.maximum(share, 1) * cover
            colour.append((weighted + 128).astype(np.uint16))
            keep.append((256 - cover).astype(np.uint16))
        return cls(max(0, even(left)), max(0, even(top)), tuple(colour), tuple(keep))

    def patched(self, other: "Sprite", box: Box) -> "Sprite":
        """With `box` taken from a sprite of the same shape and coverage."""
        left, top, right, bottom = (max(0, edge) for edge in box)
        colour = tuple(plane.copy() for plane in self.colour)
        for plane, source, step in zip(colour, other.colour, SUBSAMPLING, strict=True):
            area = np.s_[top // step : bottom // step, left // step : right // step]
            plane[area] = source[area]
        return replace(self, colour=colour)

    def beside(self, other: "Sprite") -> "Sprite":
        """Moved to the right of the other, and level with its middle."""
        (height, width), own = other.keep[0].shape, self.keep[0].shape[0]
        left, top = other.left + width + own / 4, other.top + (height - own) / 2
        return replace(self, left=even(left), top=max(0, even(top)))

    def draw(self, frame: Frame, opacity: float = 1.0) -> None:
        if opacity <= 0:
            return
        layers = zip(frame.planes, self.colour, self.keep, SUBSAMPLING, strict=True)
        for plane, colour, keep, step in layers:
            area = plane[self.top // step :, self.left // step :][: keep.shape[0], : keep.shape[1]]
            rows, columns = area.shape
            total = area * keep[:rows, :columns]
            total += colour[:rows, :columns]
            total >>= 8
            if opacity < 1:
                mix(area, total.astype(np.uint8), opacity)
            else:
                area[:] = total


Overlay = tuple[Sprite, float]
"""A sprite and its opacity, from 0 to 1."""


def _quads(plane: NDArray[np.float32]) -> NDArray[np.float32]:
    rows = plane[::2] + plane[1::2]
    return rows[:, ::2] + rows[:, 1::2]
