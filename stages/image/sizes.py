"""Chooses the size of a picture."""

import math

# Models learn from pictures whose sides are multiples of this, and no longer than these shapes.
_STEP = 64
_LONGEST = 2.0


def shaped(area: int, aspect: float, step: int = _STEP) -> tuple[int, int]:
    """A width and a height of about that many pixels: with more, a model repeats its subject."""
    aspect = min(max(aspect, 1 / _LONGEST), _LONGEST)
    width, height = (round(math.sqrt(area * each) / step) for each in (aspect, 1 / aspect))
    return max(width, 1) * step, max(height, 1) * step
