"""How many scenes there is time for, when a story has to end before the next show."""

import math
from collections.abc import Sequence
from statistics import fmean

from stages.chunking.grouping import speech_seconds
from stages.text.protocol import Exchange

# A scene runs on past its target, to the end of a sentence.
_SECONDS_PER_TOKEN = 0.35
# In scenes. The last may be longer than those before it.
_SPARE = 0.5


def scene_seconds(history: Sequence[Exchange], target_tokens: int) -> float:
    """How long the next scenes will take to say. The first of a story is short, and left out."""
    told = (speech_seconds(each.reply) for each in history[1:])
    return fmean([target_tokens * _SECONDS_PER_TOKEN, *told])


def scenes_that_fit(seconds: float, scene_s: float, besides: Sequence[str]) -> float:
    """At least one, for the ending. `besides` has text that must be said too."""
    if seconds == math.inf:
        return seconds
    return max(1, math.floor((seconds - speech_seconds(" ".join(besides))) / scene_s - _SPARE))
