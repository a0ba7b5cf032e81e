"""Decides whether a tuned model's pictures are those of the reference."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from stages.backend import Floats
from stages.faults import Fault
from stages.image.checks import check_pixels

# Of 255, which is a PSNR of 26.5 dB. That allows for details that have moved a little.
_MOST_LEVELS = 12.0
# Speckles or blur of that strength would show, so the amount of detail must stay too.
_DETAIL_SHARE, _DETAIL_LEVELS = 0.1, 1.0
# Without this, a model whose pictures are all much alike would pass whatever was done to it.
_SHARE_OF_VARIETY = 0.2


def levels_apart(first: Floats, second: Floats) -> float:
    """The root of the mean squared difference, in levels of 255."""
    return 255 * float(np.sqrt(np.square(first - second, dtype=np.float64).mean()))


def _detail(pixels: Floats) -> float:
    """The mean difference between neighbours, in levels."""
    return 255 * float(np.mean([np.abs(np.diff(pixels, axis=axis)).mean() for axis in (0, 1)]))


def _refusal(pixels: Floats) -> Fault | None:
    try:
        check_pixels(pixels)
    except Fault as fault:
        return fault
    return None


class Tolerance:
    def __init__(self, references: Sequence[Floats]) -> None:
        self.variety = float(np.median([levels_apart(*two) for two in combinations(references, 2)]))
        self.limit = min(_MOST_LEVELS, _SHARE_OF_VARIETY * self.variety)

    def objection(self, picture: Floats, reference: Floats) -> str | None:
        if not (apart := levels_apart(picture, reference)) < self.limit:
            return f"a picture is {apart:.2g} levels off, and the limit is {self.limit:.2g}"
        ours, theirs = _detail(picture), _detail(reference)
        if abs(ours - theirs) > max(_DETAIL_LEVELS, _DETAIL_SHARE * theirs):
            return f"a picture has {ours:.2g} levels of fine detail in place of {theirs:.2g}"
        if (fault := _refusal(picture)) and not _refusal(reference):
            return f"a picture fails the check {fault.name}"
        return None
