"""Judges the drafts of one scene, so that the best is told."""

from collections.abc import Sequence

from stages.story.planning.state import Beat
from stages.story.words import stems, words

# A small writer takes about ten seconds over a scene, and a repair may still follow.
TIME_FOR_ANOTHER_S = 30.0
_GOOD_ENOUGH = 0.65
# A scene that shows its sentence uses few of its words. One that uses all only repeats it.
_ENOUGH_TOLD = 0.4
_FULL_SCENE_WORDS = 45


def score(beat: Beat, sentences: Sequence[str]) -> float:
    """From 0 to 1. Later scenes build on the outline, so telling its sentence counts most."""
    text, wanted = " ".join(sentences), stems(beat.clause)
    told = min(len(wanted & stems(text)) / len(wanted) / _ENOUGH_TOLD, 1.0) if wanted else 1.0
    full = min(len(words(text)) / _FULL_SCENE_WORDS, 1.0)
    spoken = any(mark in text for mark in '"“')
    return 0.6 * told + 0.2 * full + 0.2 * spoken


def best(beat: Beat) -> list[str]:
    return max(beat.drafts, key=lambda draft: score(beat, draft))


def is_weak(beat: Beat) -> bool:
    """A scene on a user's own instruction has no sentence to be held against."""
    return bool(beat.text) and score(beat, best(beat)) < _GOOD_ENOUGH
