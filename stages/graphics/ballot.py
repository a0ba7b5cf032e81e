"""The panel that shows a poll: its ways, the votes so far, and a QR code to vote by."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import segno
from PIL import Image, ImageDraw

from stages.graphics.planes import Sprite, even
from stages.graphics.settings import VideoSettings
from stages.graphics.style import GOLD, MIST, NIGHT, PAPER, Colour, inked, plate, sized
from stages.graphics.typeset import Type

# In units of the type's size.
_WIDTH, _PAD, _NUMBER, _COUNT = 16.5, 0.8, 1.9, 1.9
_CODE_SIDE = 7.4
_QUIET_MODULES = 3


@dataclass(frozen=True)
class Ballot:
    question: str
    ways: tuple[str, ...]
    counts: tuple[int, ...]
    left_s: int
    winner: int | None = None
    """Counted from 1."""
    url: str = ""
    in_chat: bool = False


@lru_cache(maxsize=64)
def _words(face: Type, text: str, width: float, most_lines: int) -> Image.Image:
    """Flush left. The panel is drawn anew each second, and most of its words stay."""
    lines = [face.block([line], 1.0) for line in face.wrap(text, width, most_lines) or [""]]
    pitch = round(face.size * 1.25)
    mask = Image.new("L", (max(each.width for each in lines), pitch * len(lines) + 2))
    for row, line in enumerate(lines):
        mask.paste(255, (0, row * pitch), line)
    return mask


@lru_cache(maxsize=4)
def _code(url: str, side: float) -> Image.Image | None:
    """Each module is a whole number of pixels, or a camera could not read it."""
    dark = np.array([*segno.make_qr(url, error="l").matrix_iter(border=_QUIET_MODULES)], bool)
    if not (scale := round(side / len(dark))):
        return None
    modules = Image.fromarray(np.where(dark, 0, 255).astype(np.uint8))
    return modules.resize((len(dark) * scale,) * 2, Image.Resampling.NEAREST).convert("RGBA")


def _pill(size: tuple[float, float], radius: float, colour: Colour, alpha: int) -> Image.Image:
    width, height = (max(1, round(each)) for each in size)
    mask = Image.new("L", (width * 3, height * 3))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, width * 3 - 1, height * 3 - 1), radius * 3, alpha)
    image = Image.new("RGBA", (width, height), colour)
    image.putalpha(mask.reduce(3))
    return image


def _row(ballot: Ballot, index: int, face: Type, width: int) -> Image.Image:
    unit, count, won = face.size, ballot.counts[index], ballot.winner == index + 1
    lettering = face if max(map(len, ballot.ways)) <= 36 else Type(0.85 * unit, face.font)
    words = _words(lettering, ballot.ways[index], width - (_NUMBER + _COUNT) * unit, 3)
    height = words.height + 0.7 * unit
    row = _pill((width, height), 0.5 * unit, GOLD if won else PAPER, 255 if won else 30)
    if count and not won:
        share = (round(width * count / sum(ballot.counts)), row.height)
        row.alpha_composite(_pill(row.size, 0.5 * unit, GOLD, 70).crop((0, 0, *share)))
    ink = NIGHT if won else MIST if ballot.winner else PAPER
    number = _words(Type(1.25 * unit, face.font), str(index + 1), width, 1)
    tally = f"{count // 1000}k" if count >= 1000 else str(count)
    votes = _words(Type(0.8 * unit, face.font), tally, width, 1)
    for mask, colour, left in (
        (number, NIGHT if won else GOLD, 0.3 * unit),
        (words, ink, _NUMBER * unit - 0.3 * unit),
        (votes, NIGHT if won else MIST, width - votes.width - 0.35 * unit),
    ):
        row = inked(row, mask, colour, (left, (row.height - mask.height) / 2))
    return row


def _lettered(mask: Image.Image, colour: Colour) -> Image.Image:
    return inked(Image.new("RGBA", mask.size), mask, colour)


def _invitation(ballot: Ballot, face: Type, width: int) -> Image.Image | None:
    unit, small = face.size, Type(0.85 * face.size, face.font)
    code = _code(ballot.url, _CODE_SIDE * unit) if ballot.url else None
    *first, last = map(str, range(1, len(ballot.ways) + 1))
    chat = f"type {', '.join(first)} or {last} in chat" * ballot.in_chat
    text = ", or ".join(filter(None, ("scan to vote" if code else "", chat)))
    if not text:
        return None
    left = code.width + 0.6 * unit if code else 0
    words = _words(small, text.capitalize(), max(width - left - 0.4 * unit, unit), 5)
    image = Image.new("RGBA", (width, max(words.height, code.height if code else 0)))
    if code:
        image.paste(code)
    return inked(image, words, PAPER, (left, (image.height - words.height) / 2))


def _heading(ballot: Ballot) -> str:
    if not ballot.winner:
        return f"Vote now · {ballot.left_s} s"
    if not any(ballot.counts):
        return "No votes, so the storyteller chose"
    tied = ballot.counts.count(max(ballot.counts)) > 1
    return "A tie, so the storyteller chose" if tied else "The audience has chosen"


def draw_ballot(ballot: Ballot, video: VideoSettings) -> Sprite:
    """On the right, below the marks and above the captions."""
    face = sized(19, video)
    unit, width = face.size, round((_WIDTH - 2 * _PAD) * face.size)
    parts = [
        _lettered(_words(sized(16, video), _heading(ballot), width, 1), GOLD),
        _lettered(_words(sized(23, video), ballot.question, width - unit, 2), PAPER),
        *(_row(ballot, index, face, width) for index in range(len(ballot.ways))),
    ]
    if not ballot.winner and (invitation := _invitation(ballot, face, width)):
        parts.append(invitation)
    gap, pad = round(0.35 * unit), round(_PAD * unit)
    size = (width + 2 * pad, sum(each.height + gap for each in parts) - gap + 2 * pad)
    # Twice, as small type needs a darker ground than a caption does.
    image = Image.alpha_composite(*[plate(size, 0.7 * unit)] * 2)
    top = pad
    for part in parts:
        image.alpha_composite(part, (pad, top))
        top += part.height + gap
    margin = video.height * 0.04
    above_captions = video.height * 0.77 - image.height
    top = even(max(margin / 2, min(video.height * 0.115, above_captions)))
    return Sprite.of(image, video.width - image.width - margin, top)
