"""Judges the drafts of one scene, so that the best is told."""

from collections.abc import Sequence

from stages.story.planning.state import Beat
from stages.story.words import COMMON, words

# A small writer takes about ten seconds over a scene, and a repair may still follow.
TIME_FOR_ANOTHER_S = 30.0
_GOOD_ENOUGH = 0.7
_FULL_SCENE_WORDS = 45
_STEM = 4


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words(text) if word not in COMMON}


def score(beat: Beat, sentences: Sequence[str]) -> float:
    """From 0 to 1. Later scenes build on the outline, so telling its sentence counts most."""
    text, wanted = " ".join(sentences), _stems(beat.clause)
    told = len(wanted & _stems(text)) / len(wanted) if wanted else 1.0
    full = min(len(words(text)) / _FULL_SCENE_WORDS, 1.0)
    spoken = any(mark in text for mark in '"“')
    return 0.7 * told + 0.2 * full + 0.1 * spoken


def best(beat: Beat) -> list[str]:
    return max(beat.drafts, key=lambda draft: score(beat, draft))


def is_weak(beat: Beat) -> bool:
    """A scene on a user's own instruction has no sentence to be held against."""
    return bool(beat.text) and score(beat, best(beat)) < _GOOD_ENOUGH
