"""The full-screen card and the cover, and the title, notice and marks that lie over a picture."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from stages.graphics.brand import NO_BRAND, Brand, Logo
from stages.graphics.planes import Frame, Sprite
from stages.graphics.settings import VideoSettings
from stages.graphics.stills import Still
from stages.graphics.style import GOLD, MIST, NIGHT, PAPER, Colour, inked, ornament, plate, sized
from stages.graphics.typeset import Type
from stages.runtime.wording import wording

COVER_SIDE = 1400


@dataclass(frozen=True)
class Card:
    title: str
    detail: str = ""
    language: str = ""


@lru_cache(maxsize=2)
def _dusk(width: int, height: int) -> Image.Image:
    """A night sky with the last light behind three ridges."""
    y = np.linspace(0, 1, height, dtype=np.float32)[:, None]
    x = np.linspace(0, 1, width, dtype=np.float32)[None, :]
    stops = np.array([(9, 13, 32), (22, 30, 66), (52, 50, 92), (96, 70, 100)])
    sky = np.stack([np.interp(y, (0, 0.4, 0.68, 0.85), each) for each in stops.T], axis=-1)
    glow = np.exp(-(((x - 0.5) / 0.38) ** 2)) * np.exp(-(((y - 0.86) / 0.16) ** 2))
    pixels = sky.astype(np.float32) + glow[..., None] * np.array((110, 62, 14), np.float32)
    image = Image.fromarray(pixels.astype(np.uint8))
    draw = ImageDraw.Draw(image, "RGBA")
    for across, down, light in np.random.default_rng(7).random((170, 3)):
        left, top, size = across * width, down * height * 0.62, int(light > 0.85) * height // 720
        alpha = round((40 + 190 * light**2) * (1 - down * 0.8))
        draw.rectangle((left, top, left + size, top + size), fill=(*PAPER, alpha))
    for index, colour in enumerate(((48, 42, 78), (28, 28, 56), (13, 15, 33))):
        wave = np.sin(x * (7 - index) + index * 2.4) + 0.35 * np.sin(x * (17 - 3 * index) + index)
        ridge = 0.79 + 0.06 * index + 0.022 * wave
        cover = np.clip((y - ridge) * height, 0, 1) * 255
        image.paste(colour, mask=Image.fromarray(cover.astype(np.uint8)))
    return image.convert("RGBA")


def _stacked(
    image: Image.Image, parts: list[tuple[Image.Image, Colour]], middle: float, gap: float
) -> Image.Image:
    top = middle - (sum(mask.height for mask, _ in parts) + gap * (len(parts) - 1)) / 2
    for mask, colour in parts:
        image = inked(image, mask, colour, ((image.width - mask.width) / 2, top))
        top += mask.height + gap
    return image


def _heading(text: str, size: int, video: VideoSettings) -> list[tuple[Image.Image, Colour]]:
    face = sized(size if len(text) <= 48 else size * 0.75, video)
    lines = face.wrap(text, video.width * 0.74, 2)
    return [(face.block(lines, 1.25), PAPER), (ornament(face), GOLD)] if lines else []


def draw_card(card: Card, video: VideoSettings, brand: Brand = NO_BRAND) -> Still:
    """The logo and the channel's title stand above the card's own words."""
    parts = _heading(card.title, 54 if brand else 68, video)
    if brand.title and brand.title != card.title:
        name = sized(30, video)
        parts.insert(0, (name.block(name.wrap(brand.title, video.width * 0.74, 1)), GOLD))
    face = sized(26, video)
    if lines := face.wrap(card.detail, video.width * 0.66, 3):
        parts.append((face.block(lines, 1.45), MIST))
    image, middle, gap = _dusk(video.width, video.height), video.height * 0.41, face.size * 0.7
    if brand.logo:
        logo = brand.logo.fitted(face.size * 16, face.size * 5.4)
        image, middle = _crowned(image, logo, sum(m.height + gap for m, _ in parts), middle, gap)
    return Still(Frame.of(_stacked(image, parts, middle, gap)))


def _crowned(
    ground: Image.Image, logo: Image.Image, words_height: float, middle: float, gap: float
) -> tuple[Image.Image, float]:
    """The ground with the logo on it, and the middle of the room that is left for the words."""
    image, top = ground.copy(), middle - (logo.height + words_height) / 2
    image.alpha_composite(logo, ((image.width - logo.width) // 2, max(0, round(top))))
    return image, middle + (logo.height + gap) / 2


def draw_cover(title: str, logo: Logo | None, font: Path | None = None) -> bytes:
    """A square JPEG, of the least size that podcast directories take."""
    face = Type(COVER_SIDE * (0.085 if logo else 0.12) * (1 if len(title) <= 30 else 0.7), font)
    lines = face.wrap(title, COVER_SIDE * 0.84, 3 if logo else 4)
    parts = [(face.block(lines, 1.2), PAPER), (ornament(face), GOLD)] if lines else []
    image, middle, gap = _dusk(COVER_SIDE, COVER_SIDE), COVER_SIDE * 0.43, face.size * 0.35
    if logo:
        fitted = logo.fitted(COVER_SIDE * 0.72, COVER_SIDE * 0.4)
        image, middle = _crowned(image, fitted, sum(m.height + gap for m, _ in parts), middle, gap)
    file = io.BytesIO()
    _stacked(image, parts, middle, gap).convert("RGB").save(file, "JPEG", quality=88)
    return file.getvalue()


def draw_title(title: str, video: VideoSettings) -> Sprite:
    """The whole picture dims a little, and a soft shadow keeps the words readable on snow."""
    parts = _heading(title, 60, video)
    size, middle, gap = (video.width, video.height), video.height * 0.41, video.height * 0.01
    words = _stacked(Image.new("RGBA", size), parts, middle, gap)
    shadow = words.getchannel("A").reduce(4).filter(ImageFilter.GaussianBlur(video.height / 130))
    shade = Image.new("RGBA", size, NIGHT)
    shade.putalpha(shadow.point(lambda ink: 95 + min(ink, 90)).resize(size))
    return Sprite.of(Image.alpha_composite(shade, words), 0, 0)


def draw_notice(text: str, video: VideoSettings) -> Sprite:
    """Narrow enough to sit beside a square picture, and low enough to leave room for a mark."""
    face = sized(21, video)
    words = face.block(face.wrap(text, face.size * 12.6, 4))
    parts = [(ornament(sized(30, video)), GOLD), (words, PAPER)]
    width = round(max(mask.width for mask, _ in parts) + face.size * 1.4)
    backing = plate((width, round(words.height + face.size * 1.7)), face.size * 0.6)
    image = _stacked(backing, parts, backing.height * 0.5 + face.size * 0.15, face.size * 0.2)
    return Sprite.of(image, video.height * 0.04, video.height * 0.125)


def _draw_mark(sign: Image.Image, label: str, size: int, video: VideoSettings) -> Image.Image:
    face = sized(size, video)
    word, unit = face.block([label]), face.size
    side = max(1, round(unit * 0.8))
    image = plate((round(word.width + unit * 2.3), round(unit * 2)), unit)
    image = inked(image, sign.resize((side, side)), GOLD, (unit * 0.7, unit * 0.6))
    return inked(image, word, PAPER, (unit * 1.7, (image.height - word.height) / 2))


def draw_pause_mark(video: VideoSettings, language: str = "") -> Sprite:
    bars = Image.new("L", (100, 100))
    for left in (15, 60):
        bars.paste(255, (left, 2, left + 25, 98))
    image = _draw_mark(bars, wording(language).paused, 21, video)
    return Sprite.of(image, video.width - image.width - video.height * 0.04, video.height * 0.04)


def draw_rerun_mark(video: VideoSettings, language: str = "") -> Sprite:
    """At the top left, where the page has no buttons."""
    arrow = Image.new("L", (100, 100))
    draw = ImageDraw.Draw(arrow)
    draw.arc((6, 8, 94, 96), 215, 160, fill=255, width=15)
    draw.polygon(((2, 6), (2, 48), (44, 48)), fill=255)
    return Sprite.of(
        _draw_mark(arrow, wording(language).rerun, 17, video),
        video.height * 0.04,
        video.height * 0.04,
    )
