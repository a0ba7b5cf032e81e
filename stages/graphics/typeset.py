"""Shapes and draws text with HarfBuzz. Pillow shapes only where a system library is installed."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import regex
import uharfbuzz as hb
from langcodes import Language
from PIL import Image

from stages.graphics.fonts import covers, font_for, script_of

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_OPENER = r"[\p{Ps}\p{Pi}]"
_CLOSER = r"[\p{Pe}\p{Pf}、。，．！？：；…ー々ゃゅょっャュョッ,.!?:;]"
_UNIT = regex.compile(
    rf"(?:{_OPENER}*(?=[{_UNSPACED}])\X{_CLOSER}*"
    rf"|(?:(?!{_OPENER}*[{_UNSPACED}]|[ —\u200b])\X)+(?:—+{_CLOSER}*)?"
    rf"|\X)(?: [!?:;»]+(?= |$))?\u200b* ?\u200b*"
)
_CLUSTER = regex.compile(r"\X")
_CONTROL = regex.compile(r"[\s\p{Cc}\p{Cs}]+")
_MAX_MARKS = 16
_RIGHT_TO_LEFT = ("Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa")


def units(text: str) -> list[str]:
    """The pieces between which a line may break, each with the space that follows it."""
    return _UNIT.findall(_CONTROL.sub(" ", text).strip())


def is_right_to_left(text: str, language: str = "") -> bool:
    """Where the letters run both ways, the language decides; without one, most of them do."""
    kinds = [unicodedata.bidirectional(char) for char in text]
    leftward, rightward = kinds.count("R") + kinds.count("AL"), kinds.count("L")
    if language and leftward and rightward:
        return Language.get(language).maximize().script in _RIGHT_TO_LEFT
    return leftward > rightward


def _levels(clusters: Sequence[str], rtl: bool) -> list[int]:
    """Unicode's bidirectional levels for plain prose: explicit embeddings are not honoured."""
    kinds = [unicodedata.bidirectional(cluster[0]) for cluster in clusters]
    digits = [kind in ("EN", "AN") for kind in kinds]
    strong: list[bool | None] = []
    numeric = []
    last = rtl
    for index, kind in enumerate(kinds):
        before, after = index > 0 and digits[index - 1], any(digits[index + 1 : index + 2])
        joined = (kind in ("CS", "ES") and before and after) or (kind == "ET" and (before or after))
        numeric.append(digits[index] or joined)
        if kind in ("L", "R", "AL"):
            last = kind != "L"
        strong.append(last if numeric[-1] or kind in ("L", "R", "AL") else None)
    levels = []
    last = rtl
    for index, side in enumerate(strong):
        if side is None:
            following = next((each for each in strong[index:] if each is not None), rtl)
            side = last if following == last else rtl
        else:
            last = side
        levels.append((2 if numeric[index] else 1) if side else (2 if rtl else 0))
    return levels


@dataclass(frozen=True)
class _Run:
    text: str
    start: int
    level: int
    font: hb.Font


def _reversed_from(level: int, runs: list[_Run]) -> list[_Run]:
    groups = [(up, [*each]) for up, each in groupby(runs, lambda run: run.level >= level)]
    return [run for up, each in groups for run in (each[::-1] if up else each)]


@dataclass(frozen=True)
class Glyph:
    font: hb.Font
    index: int
    char: int
    """Where its cluster starts in the text."""
    x: float
    y: float
    advance: float


@dataclass(frozen=True)
class Type:
    """Text at one size, in pixels."""

    size: float
    font: Path | None = None

    def _runs(self, text: str, rtl: bool) -> list[_Run]:
        """Stretches of one font, script and direction, from left to right."""
        clusters = _CLUSTER.findall(text)
        styled: list[tuple[str, tuple[int, hb.Font, str]]] = []
        font, script = None, ""
        for cluster, level in zip(clusters, _levels(clusters, rtl), strict=True):
            if cluster[0].isalpha():
                script = script_of(cluster[0])
            if cluster[0].isalnum() or not font or not covers(font, cluster):
                font = font_for(cluster[:_MAX_MARKS], self.font)
            styled.append((cluster, (level, font, script)))
            if unicodedata.category(cluster[0]) == "So":
                font = None  # An emoji font's space is far too wide.
        runs, start = [], 0
        for (level, font, _), group in groupby(styled, key=lambda item: item[1]):
            runs.append(_Run("".join(cluster for cluster, _ in group), start, level, font))
            start += len(runs[-1].text)
        return _reversed_from(1, _reversed_from(2, runs))

    def shape(self, text: str, rtl: bool = False) -> list[Glyph]:
        glyphs, pen = [], 0.0
        for run in self._runs(text, rtl):
            buffer = hb.Buffer()
            buffer.add_codepoints([ord(char) for char in run.text])
            buffer.direction = "rtl" if run.level % 2 else "ltr"
            buffer.guess_segment_properties()
            hb.shape(run.font, buffer)
            scale = self.size / run.font.face.upem
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                x, y = pen + place.x_offset * scale, place.y_offset * scale
                advance = place.x_advance * scale
                glyphs.append(
                    Glyph(run.font, info.codepoint, run.start + info.cluster, x, y, advance)
                )
                pen += advance
        return glyphs

    def width(self, text: str) -> float:
        return sum(glyph.advance for glyph in self.shape(text))

    def fitting(self, text: str, width: float) -> Iterator[str]:
        """`units`, with any that is wider than a line cut up."""
        for unit in units(text):
            if self.width(unit) <= width:
                yield unit
                continue
            piece, used = "", 0.0
            for cluster in _CLUSTER.findall(unit):
                advance = self.width(cluster)
                if piece and used + advance > width / 4 and cluster != " ":
                    yield piece
                    piece, used = "", 0.0
                piece, used = piece + cluster, used + advance
            yield piece

    def wrap(self, text: str, width: float, limit: int) -> list[str]:
        """Lines of even length. What does not fit in `limit` lines becomes an ellipsis."""
        pieces = [(unit, self.width(unit)) for unit in self.fitting(text[:1000], width)]

        def fill(room: float) -> list[str]:
            lines, used = [""], 0.0
            for unit, advance in pieces:
                if lines[-1] and used + advance > room:
                    lines.append("")
                    used = 0.0
                lines[-1] += unit
                used += advance
            return [line.strip() for line in lines if line]

        lines = fill(width)
        if len(lines) > limit:
            return [*lines[: limit - 1], lines[limit - 1] + "…"]
        narrower = (fill(width * share / 20) for share in range(10, 20))
        return next((each for each in narrower if len(each) == len(lines)), lines)

    def draw(self, mask: Image.Image, glyphs: Sequence[Glyph], x: float, baseline: float) -> None:
        raster = hb.RasterDraw()
        raster.extents = hb.RasterExtents(0, 0, mask.width, mask.height, mask.width)
        for glyph in glyphs:
            scale = self.size / glyph.font.face.upem
            raster.transform = (scale, 0, 0, -scale, x + glyph.x, round(baseline) - glyph.y)
            raster.draw_glyph(glyph.font, glyph.index)
        if ink := raster.render():
            layer = Image.frombytes("L", mask.size, ink.buffer, "raw", "L", ink.extents.stride)
            mask.paste(255, mask=layer)

    def block(self, lines: Sequence[str], leading: float = 1.35) -> Image.Image:
        """Centred lines, as a mask."""
        rtl = is_right_to_left(" ".join(lines))
        shaped = [self.shape(line, rtl) for line in lines]
        widths = [sum(glyph.advance for glyph in glyphs) for glyphs in shaped]
        pitch = self.size * leading
        width = round(max(widths, default=0) + self.size * 0.4)
        mask = Image.new("L", (width + 1, round(pitch * len(lines) + self.size * 0.3) + 1))
        for row, (glyphs, used) in enumerate(zip(shaped, widths, strict=True)):
            self.draw(mask, glyphs, (width - used) / 2, pitch * (row + 0.5) + self.size * 0.48)
        return mask
