"""A segment's text as WebVTT cues."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from stages.graphics.timing import time_units
from stages.segment import SAMPLE_RATE, Aired

_MAX_CHARS = 80
_MIN_CHARS = 20
_UNIT = re.compile(r"[^\s。！？]{1,30}[。！？]*\s*|[。！？]+\s*")
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’»]*\s*$")
_LINGER_S = 0.5


@dataclass(frozen=True)
class Cue:
    """Timed in samples on the playout clock."""

    start: int
    end: int
    text: str


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text).split())


def cues_of(aired: Aired) -> list[Cue]:
    speech = aired.segment.speech
    if not (units := _UNIT.findall(one_line(aired.segment.passage.text))):
        return []
    times = time_units(units, speech)
    cues, first = [], 0
    for after in range(1, len(units) + 1):
        text, last = "".join(units[first:after]), after == len(units)
        ends_sentence = len(text) >= _MIN_CHARS and _SENTENCE_END.search(text)
        if last or ends_sentence or len(text) + len(units[after]) > _MAX_CHARS:
            next_s = speech.duration_s if last else times[after][0]
            span = times[first][0], min(times[after - 1][1] + _LINGER_S, next_s)
            start, end = (aired.at_sample + round(each * SAMPLE_RATE) for each in span)
            cues.append(Cue(start, end, text.strip()))
            first = after
    return cues


def cut_off(cues: Iterable[Cue], at: int) -> list[Cue]:
    """What was skipped was not said."""
    return [replace(cue, end=min(cue.end, at)) for cue in cues if cue.start < at]


def held(cues: Iterable[Cue], start: int, end: int) -> list[Cue]:
    """A pause keeps its cue on screen and puts off the later ones."""
    wait = end - start
    return [
        Cue(cue.start + wait * (cue.start >= start), cue.end + wait * (cue.end > start), cue.text)
        for cue in cues
    ]


def _clock(samples: int) -> str:
    seconds, ms = divmod(samples * 1000 // SAMPLE_RATE, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{ms:03}"


def vtt_block(cue: Cue, origin: int, until: int) -> str:
    """The part of the cue that lies between two times; empty if there is next to none."""
    start, end = max(cue.start, origin) - origin, min(cue.end, until) - origin
    if end - start < SAMPLE_RATE // 100:
        return ""
    return f"{_clock(start)} --> {_clock(end)}\n{html.escape(cue.text, quote=False)}\n\n"
