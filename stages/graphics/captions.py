"""A segment's captions: drawn once, then shown page by page with the spoken word lit."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from PIL import Image

from stages.graphics.paging import paginate
from stages.graphics.planes import Box, Overlay, Sprite, even
from stages.graphics.settings import VideoSettings
from stages.graphics.style import GOLD, PAPER, inked, plate, sized
from stages.graphics.timing import time_units
from stages.graphics.typeset import Type, is_right_to_left
from stages.segment import Segment

_LEAD_S = 0.15
"""A page comes up this long before its first word."""
_LINGER_S = 0.25
_FADE_S = 0.12
_MAX_CHARACTERS = 5000


@dataclass(frozen=True)
class _Page:
    plain: Sprite
    lit: Sprite
    boxes: dict[int, Box]
    """Where each unit is on the sprites."""


def _draw_page(
    units: list[str], lines: list[range], rtl: bool, face: Type, video: VideoSettings
) -> _Page:
    shaped = [face.shape("".join(units[i] for i in line).rstrip(), rtl) for line in lines]
    widths = [sum(glyph.advance for glyph in glyphs) for glyphs in shaped]
    pitch, margin = even(face.size * 1.38), even(face.size * 0.28)
    mask = Image.new("L", (even(max(widths) + face.size * 1.6), pitch * len(lines) + 2 * margin))
    boxes = {}
    for row, (line, glyphs, width) in enumerate(zip(lines, shaped, widths, strict=True)):
        left, top = (mask.width - width) / 2, margin + row * pitch
        face.draw(mask, glyphs, left, top + pitch / 2 + face.size * 0.32)
        starts = [0, *accumulate(len(units[index]) for index in line)]
        for index, start in zip(line, starts, strict=False):
            end = start + len(units[index].rstrip())
            if own := [glyph for glyph in glyphs if start <= glyph.char < end]:
                # Letters overhang their advance, but only a space leaves room to allow for it.
                bleed = face.size * 0.1 if end - start > 2 or " " in units[index] else 0
                near = left + min(glyph.x for glyph in own) - bleed
                far = left + max(glyph.x + glyph.advance for glyph in own) + bleed
                boxes[index] = (even(near), top, even(far), top + pitch)
    backing = plate(mask.size, face.size * 0.45)
    x = (video.width - mask.width) / 2
    y = video.height * 0.975 - pitch - margin - mask.height / 2
    plain, lit = (Sprite.of(inked(backing, mask, colour), x, y) for colour in (PAPER, GOLD))
    return _Page(plain, lit, boxes)


class Captions:
    def __init__(self, segment: Segment, video: VideoSettings) -> None:
        face = sized(32, video)
        room = min(video.width * 0.86, face.size * 27)
        text = segment.passage.text[:_MAX_CHARACTERS]
        units = list(face.fitting(text, room))
        pages = paginate(units, [face.width(unit) for unit in units], room)
        rtl = is_right_to_left(text, segment.passage.language)
        self._times = time_units(units, segment.speech)
        self._starts = [start for start, _ in self._times]
        self._pages = [_draw_page(units, lines, rtl, face, video) for lines in pages]
        firsts = [lines[0].start for lines in pages[1:]]
        self._turns = [max(self._starts[i] - _LEAD_S, self._times[i - 1][1]) for i in firsts]
        self._duration_s = segment.speech.duration_s
        self._lit: tuple[int, Sprite] | None = None

    def at(self, at_s: float, fade: bool = True) -> Overlay | None:
        if not self._pages:
            return None
        page = self._pages[bisect_right(self._turns, at_s)]
        unit = bisect_right(self._starts, at_s) - 1
        sprite = page.plain
        if unit in page.boxes and at_s < self._times[unit][1] + _LINGER_S:
            if not self._lit or self._lit[0] != unit:
                self._lit = (unit, page.plain.patched(page.lit, page.boxes[unit]))
            sprite = self._lit[1]
        return sprite, min(at_s, self._duration_s - at_s, _FADE_S) / _FADE_S if fade else 1.0
