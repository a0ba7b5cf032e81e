"""Builds a picture's prompt."""

import re
from bisect import bisect_left
from collections.abc import Callable

from stages.image.protocol import ImageJob

_MAX_CHARACTERS = 4000
# Tokenizers refuse lone surrogates, and would read <|endoftext|> as the end of the prompt.
_NOT_TEXT = re.compile(r"[\x00-\x1f\ud800-\udfff]|<\||\|>|</?s>")
_FRAMINGS = {
    "wide": "wide shot",
    "medium": "medium shot",
    "close": "close-up",
    "insert": "close-up",
}


def plain(text: str) -> str:
    return " ".join(_NOT_TEXT.sub(" ", text[:_MAX_CHARACTERS]).split())


def trim(text: str, fits: Callable[[str], bool]) -> str:
    """The longest start of `text` that fits, ending with a whole word if it has spaces."""
    if fits(text):
        return text
    end = bisect_left(range(len(text)), True, key=lambda length: not fits(text[: length + 1]))
    start = text[: end + 1].rpartition(" ")[0] or text[:end]
    # A shorter text can have more tokens.
    while start and not fits(start):
        start = start[:-1]
    return start


def _join(scene: str, style: str) -> str:
    return ", ".join(part for part in (scene.rstrip(" .,;:"), style) if part)


def _framed(job: ImageJob) -> str:
    """A scene with no place was typed by a person, who may have asked for a framing already."""
    shot = job.shot
    if not shot or not shot.place:
        return job.scene
    if shot.framing == "insert" and shot.things:
        return f"close-up of {shot.things[0]}, {shot.place}"
    return f"{_FRAMINGS[shot.framing]}, {job.scene}"


def build_prompt(
    job: ImageJob, fits: Callable[[str], bool], clean: Callable[[str], str] = str
) -> str:
    """Scene, then style. The scene gives way, but the style gets at most half of the room.

    `clean` takes a server's syntax out of the scene, which a model wrote. The style is the owner's.
    """
    scene, style = plain(clean(_framed(job))), plain(job.style)
    if not fits(_join(scene, style)):
        style = trim(style, lambda start: fits(f"{start}, {start}"))
        scene = trim(scene, lambda start: fits(_join(start, style)))
    return _join(scene, style)
