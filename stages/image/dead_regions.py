"""Recognises a frame that is partly dead: a blank rectangle with hard edges, or a patch of static.

Backgrounds and silhouettes pass because their edges are not straight, and letterboxes because
their bars come in pairs. A black or white band along the foot passes as ground, snow or the margin
of a page, unless it takes up nearly half of the picture.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stages.backend import Floats
from stages.image.noise import luma, tiles

_LEAST_SHARE = 0.18
_DEEPEST_GROUND = 0.38
_GRID = 64
# What NaN, overflow and zeros turn into.
_DEAD_LEVELS = {"black": 0.0, "grey": 0.5, "white": 1.0}
_TOLERANCE = 2.6 / 255


class _Box(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int

    @property
    def area(self) -> int:
        return (self.bottom - self.top) * (self.right - self.left)


def _largest_box(dead: NDArray[np.bool_]) -> _Box:
    best = _Box(0, 0, 0, 0)
    heights = np.zeros(dead.shape[1], int)
    for bottom, row in enumerate(dead, 1):
        heights = (heights + 1) * row
        rising: list[tuple[int, int]] = []
        for right, height in enumerate([*heights.tolist(), 0]):
            left = right
            while rising and rising[-1][1] >= height:
                left, tall = rising.pop()
                if tall * (right - left) > best.area:
                    best = _Box(bottom - tall, bottom, left, right)
            rising.append((left, height))
    return best


def _has_hard_edges(distance: Floats, box: _Box) -> bool:
    """Look one cell beyond each side, past the ringing of JPEG."""
    rows, columns = distance.shape
    sides = [
        distance[y, box.left : box.right] for y in (box.top - 2, box.bottom + 1) if 0 <= y < rows
    ]
    sides += [
        distance[box.top : box.bottom, x] for x in (box.left - 2, box.right + 1) if 0 <= x < columns
    ]
    return bool(sides) and all(
        (side > _TOLERANCE).mean() > 0.85 and np.median(side) > 0.08 for side in sides
    )


def _is_bar(dead: NDArray[np.bool_], top: int, bottom: int) -> bool:
    """The band lies on one edge, and one at least half as thick lies on the other."""
    half = max((bottom - top) // 2, 1)
    opposite = dead[-half:] if top == 0 else dead[:half]
    return (top == 0 or bottom == len(dead)) and bool(opposite.mean() > 0.9)


def _static_share(pixels: Floats) -> float:
    cells = tiles(luma(pixels), max(min(pixels.shape[:2]) // 16, 16))
    cells = cells - cells.mean(axis=(2, 3), keepdims=True)
    variance = (cells**2).mean(axis=(2, 3))
    across = np.abs((cells[..., 1:] * cells[..., :-1]).mean(axis=(2, 3)))
    down = np.abs((cells[..., 1:, :] * cells[..., :-1, :]).mean(axis=(2, 3)))
    even = np.square(cells**2).mean(axis=(2, 3)) < 4 * variance**2
    return float(
        ((variance > 0.13**2) & even & (np.maximum(across, down) < 0.16 * variance)).mean()
    )


def dead_region(pixels: Floats) -> str | None:
    """Describe the dead part of the picture, if it has one."""
    size = max(min(pixels.shape[:2]) // _GRID, 1)
    red, green, blue = np.moveaxis(pixels, 2, 0)
    low = tiles(np.minimum(np.minimum(red, green), blue), size).mean(axis=(2, 3))
    high = tiles(np.maximum(np.maximum(red, green), blue), size).mean(axis=(2, 3))
    for name, level in _DEAD_LEVELS.items():
        distance = np.maximum(high - level, level - low)
        dead = distance <= _TOLERANCE
        if dead.mean() < _LEAST_SHARE:
            continue
        box = _largest_box(dead)
        letterbox = box.right - box.left == dead.shape[1] and _is_bar(dead, box.top, box.bottom)
        pillarbox = box.bottom - box.top == len(dead) and _is_bar(dead.T, box.left, box.right)
        share = box.area / dead.size
        foot = box.right - box.left == dead.shape[1] and box.bottom == len(dead)
        ground = foot and name != "grey" and share <= _DEEPEST_GROUND
        if (
            share >= _LEAST_SHARE
            and not (letterbox or pillarbox or ground)
            and _has_hard_edges(distance, box)
        ):
            return f"{share:.0%} of the picture is a {name} rectangle"
    if (share := _static_share(pixels)) >= _LEAST_SHARE:
        return f"{share:.0%} of the picture is random pixels"
    return None
