"""Outlines. A shape is a list of polygons, so `+` joins shapes."""

import random
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]
Shape = list[Points]

_TURN = np.linspace(0, 2 * np.pi, 64, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)
_STEPS = np.linspace(0, 1, 8, endpoint=False)[:, None]


def polygon(*points: ArrayLike) -> Shape:
    return [np.array(points, np.float64)]


def box(left: float, top: float, right: float, bottom: float) -> Shape:
    return polygon((left, top), (right, top), (right, bottom), (left, bottom))


def disc(x: float, y: float, radius: float, tall: float | None = None) -> Shape:
    circle = _CIRCLE[::4] if radius < 0.008 else _CIRCLE
    return [circle * (radius, radius if tall is None else tall) + (x, y)]


def stroke(points: ArrayLike, width: float, end_width: float | None = None) -> Shape:
    path = np.asarray(points, np.float64)
    along = np.gradient(path, axis=0)
    across = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
    half = np.linspace(width, width if end_width is None else end_width, len(path))[:, None] / 2
    return [np.concatenate([path + across * half, (path - across * half)[::-1]])]


def curve(start: ArrayLike, pull: ArrayLike, end: ArrayLike, count: int = 12) -> Points:
    t = np.linspace(0, 1, count)[:, None]
    a, b, c = (np.asarray(point, np.float64) for point in (start, pull, end))
    return (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c


def below(xs: Points, ys: Points, bottom: float = 1.01) -> Shape:
    return [np.concatenate([np.stack([xs, ys], axis=1), [(xs[-1], bottom), (xs[0], bottom)]])]


def place(
    shape: Shape, x: float, y: float, size: float, facing: float = 1, tilt: float = 0
) -> Shape:
    cos, sin = np.cos(tilt) * size, np.sin(tilt) * size
    turn = np.array([[cos * facing, sin], [-sin * facing, cos]])
    return [points @ turn + (x, y) for points in shape]


def drawing(text: str) -> Shape:
    """Read outlines drawn on a grid 100 high, with y upwards from the ground, as a shape 1 high.

    Outlines are parted by ";". "x,y x,y …" is a polygon. After "~" it is a smooth curve, with "!"
    marking its corners. "o x,y,r" is a disc and "# x,y x,y" a box.
    """
    return [_outline(part.strip()) for part in text.split(";")]


@lru_cache(maxsize=1024)
def _outline(text: str) -> Points:
    items = text.lstrip("~o#").split()
    points = np.array([[float(n) for n in item.rstrip("!").split(",")] for item in items])
    if text[0] == "o":
        points = _CIRCLE[::2] * points[0, 2:] + points[0, :2]
    elif text[0] == "#":
        points = box(*points.ravel())[0]
    elif text[0] == "~":
        smooth = np.array([[not item.endswith("!")] for item in items])
        slopes = (np.roll(points, -1, 0) - np.roll(points, 1, 0)) / 2 * smooth
        a, b = points[:, None], np.roll(points, -1, 0)[:, None]
        da, db = slopes[:, None], np.roll(slopes, -1, 0)[:, None]
        t = _STEPS
        spline = a + (b - a) * t**2 * (3 - 2 * t) + da * t * (1 - t) ** 2 - db * t**2 * (1 - t)
        points = spline.reshape(-1, 2)
    return np.asarray(points * (0.01, -0.01))


def wave(rng: random.Random, xs: Points, frequency: float, octaves: int = 2) -> Points:
    """Smooth noise, roughly from -1 to 1."""
    total = np.zeros_like(xs)
    for octave in range(octaves):
        knots = np.array([rng.uniform(-1, 1) for _ in range(64)])
        at = xs * frequency * 2.1**octave + rng.random()
        cell = np.floor(at).astype(int)
        ease = (1 - np.cos((at - cell) * np.pi)) / 2
        total += (knots[cell % 64] * (1 - ease) + knots[(cell + 1) % 64] * ease) * 0.42**octave
    return total
