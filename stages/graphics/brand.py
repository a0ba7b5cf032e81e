"""A channel's own title and logo, and the mark that they make in the corner of its picture."""

import hashlib
import io
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PIL import Image, ImageDraw

from stages.graphics.planes import Sprite
from stages.graphics.settings import VideoSettings
from stages.graphics.style import PAPER, inked, plate, sized

_KEPT_SIDE = 1024
_DARK, _LIGHT = 70, 215
_MOSTLY = 0.5
_PIXEL_ART = 64


@dataclass(frozen=True)
class Logo:
    png: bytes = field(repr=False)

    @classmethod
    def of(cls, image: Image.Image) -> "Logo":
        """Nothing but the pixels is kept: a photo's own data may say where it was taken."""
        kept = Image.frombytes("RGBA", image.size, image.convert("RGBA").tobytes())
        kept.thumbnail((_KEPT_SIDE, _KEPT_SIDE), Image.Resampling.LANCZOS)
        file = io.BytesIO()
        kept.save(file, "PNG", compress_level=3)
        return cls(file.getvalue())

    @cached_property
    def edition(self) -> str:
        return hashlib.sha256(self.png).hexdigest()[:12]

    def fitted(self, width: float, height: float, on_dark: bool = True) -> Image.Image:
        """As large as fits. Ink that would vanish on that ground gets a tile behind it."""
        with Image.open(io.BytesIO(self.png), formats=["PNG"]) as file:
            image = file.convert("RGBA")
        shade, alpha = np.asarray(image.convert("LA")).transpose(2, 0, 1)
        solid, ink = bool(alpha.min() == 255), shade[alpha > alpha.max() / 2]
        hidden = not solid and np.mean(ink < _DARK if on_dark else ink > _LIGHT) > _MOSTLY
        pad = round(min(width, height) * 0.12) if hidden else 0
        image = _scaled(image, width - 2 * pad, height - 2 * pad)
        if hidden:
            size = (image.width + 2 * pad, image.height + 2 * pad)
            tile = Image.new("RGBA", size, PAPER if on_dark else (43, 37, 32))
            tile.alpha_composite(image, (pad, pad))
            image = tile
        if hidden or solid:
            image.putalpha(_rounded(image.size))
        return image


def _scaled(image: Image.Image, width: float, height: float) -> Image.Image:
    scale = min(width / image.width, height / image.height)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    if max(image.size) <= _PIXEL_ART and scale > 2:
        whole = (image.width * int(scale), image.height * int(scale))
        image = image.resize(whole, Image.Resampling.NEAREST)
    return image.resize(size, Image.Resampling.LANCZOS)


def _rounded(size: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", (size[0] * 3, size[1] * 3))
    box = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, min(mask.size) * 0.14, 255)
    return mask.reduce(3)


@dataclass(frozen=True)
class Brand:
    """What the owner has set. With neither part, the picture carries no mark."""

    title: str = ""
    logo: Logo | None = None

    def __bool__(self) -> bool:
        return bool(self.title or self.logo)


NO_BRAND = Brand()


def draw_brand_mark(brand: Brand, video: VideoSettings) -> Sprite:
    """At the top left, and narrow enough to sit beside a square picture."""
    face = sized(17, video)
    unit = face.size
    pad, height = round(unit * 0.4), round(unit * (3 if brand.logo else 2))
    logo = brand.logo.fitted(unit * 7, height - 2 * pad) if brand.logo else None
    left = logo.width + 2 * pad if logo else unit * 0.6
    lines = face.wrap(brand.title, unit * 17 - left, 2 if logo else 1)
    words = [face.block([line], 1.0) for line in lines]
    width = left + max(each.width for each in words) + unit * 0.6 if words else left
    image = plate((max(2, round(width)), max(2, height)), unit * (0.7 if logo else 1))
    if logo:
        image.alpha_composite(logo, (pad, (image.height - logo.height) // 2))
    for row, line in enumerate(words):
        middle = height / 2 + (row - (len(words) - 1) / 2) * unit * 1.15
        image = inked(image, line, PAPER, (left, middle - line.height / 2))
    return Sprite.of(image, video.height * 0.04, video.height * 0.04)
