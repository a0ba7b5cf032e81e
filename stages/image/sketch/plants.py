"""Trees and smaller growth, as shapes standing at (x, y)."""

import math
import random

import numpy as np

from stages.image.sketch.shapes import Shape, curve, disc, drawing, place, stroke

LEAF = drawing("~ 0,0! 17,35 13,68 0,100! -13,68 -17,35")
_CACTUS = drawing(
    "~ -7,-5! -7,88 0,100 7,88 7,-5!; ~ 0,34! 22,38 28,52 28,72 23,78 18,72 17,52 0,46!;"
    "~ 0,22! -22,26 -28,40 -28,56 -23,62 -18,56 -17,39 0,34!"
)
_PALM = drawing(
    "~ -4,-5! 0,40 6,80! 11,80! 7,40 5,-5!; ~ 8,80! -12,92 -36,76! -12,84;"
    "~ 8,80! 28,94 52,78! 28,85;"
    "~ 8,80! 0,98 -18,104! -2,92; ~ 8,80! 18,100 36,104! 20,93; ~ 8,82! -12,78 -22,56! -8,72;"
    "~ 8,82! 28,78 38,56! 24,72"
)


def of_desert(region: str) -> Shape:
    """Cacti are American."""
    return _PALM if region else _CACTUS


def pine(rng: random.Random, x: float, y: float, height: float) -> Shape:
    tiers = 5 if height < 0.07 else 8 if height < 0.25 else 14
    girth, sides = rng.uniform(0.17, 0.23), []
    for side in (1, -1):
        points = []
        for tier in range(1, tiers + 1):
            down = tier / tiers
            reach = side * girth * down**0.9 * rng.uniform(0.82, 1.15)
            level = -1 + 0.88 * down + rng.uniform(-0.1, 0.1) / tiers
            points += [(reach * 0.68, level - 0.3 / tiers), (reach, level)]
            points.append((reach * 0.45, level - 0.05 / tiers))
        sides.append([*points, (side * 0.016, -0.12), (side * 0.02, 0.1)])
    return [np.array([(0, -1), *sides[0], *sides[1][::-1]]) * height + (x, y)]


def crown(rng: random.Random, x: float, y: float, radius: float, puffs: int = 9) -> Shape:
    shape = disc(x, y, radius * 0.8, radius * 0.62)
    for index in range(puffs):
        turn = (index + rng.random() * 0.6) * math.tau / puffs
        size = radius * rng.uniform(0.85, 1.35) * puffs**-0.5
        shape += disc(x + math.cos(turn) * radius * 0.76, y + math.sin(turn) * radius * 0.58, size)
    return shape


def round_tree(rng: random.Random, x: float, y: float, height: float) -> Shape:
    trunk = stroke([(x, y + height * 0.1), (x, y - height * 0.5)], height * 0.07, height * 0.04)
    return trunk + crown(rng, x, y - height * 0.58, height * 0.38)


def boughs(
    rng: random.Random, x: float, y: float, length: float, angle: float, width: float, depth: int
) -> tuple[Shape, list[tuple[float, float]]]:
    """A branching limb, and the tips where its leaves go. Angle 0 is straight up."""
    end = (x + math.sin(angle) * length, y - math.cos(angle) * length)
    bend = angle + rng.uniform(-0.35, 0.35)
    pull = (x + math.sin(bend) * length / 2, y - math.cos(bend) * length / 2)
    shape = stroke(curve((x, y), pull, end, 6), width, width * 0.68) + disc(*end, width * 0.34)
    if not depth:
        return shape, [end]
    tips = []
    for side in (-1, 1):
        turn = angle * 0.85 + side * rng.uniform(0.3, 0.7)
        limb, ends = boughs(rng, *end, length * rng.uniform(0.6, 0.8), turn, width * 0.6, depth - 1)
        shape += limb
        tips += ends
    return shape, tips


def foliage(rng: random.Random, x: float, y: float, radius: float, leaf: float) -> Shape:
    shape = crown(rng, x, y, radius * 0.85)
    for _ in range(int(7 * radius / leaf)):
        turn, reach = rng.uniform(0, math.tau), radius * rng.uniform(0.7, 1)
        at = (x + math.sin(turn) * reach, y - math.cos(turn) * reach * 0.8)
        shape += place(LEAF, *at, leaf * rng.uniform(0.7, 1.2), 1, turn + rng.uniform(-0.8, 0.8))
    return shape


def fern(rng: random.Random, x: float, y: float, height: float) -> Shape:
    lean = rng.uniform(-0.7, 0.7) * height
    stem = curve((x, y), (x + lean * 0.15, y - height * 0.7), (x + lean, y - height), 10)
    shape = stroke(stem, height * 0.016, height * 0.006)
    for index in range(2, 10):
        dx, dy = stem[index] - stem[index - 1]
        for side in (-0.9, 0.9) if index < 9 else (0,):
            size = height * (0.25 - index * 0.015)
            shape += place(
                LEAF, stem[index, 0], stem[index, 1], size, 1, math.atan2(dx, -dy) + side
            )
    return shape


def tuft(rng: random.Random, x: float, y: float, height: float) -> Shape:
    shape: Shape = []
    for _ in range(4):
        lean, tall = rng.uniform(-0.55, 0.55) * height, rng.uniform(0.5, 1) * height
        root, half = x + lean * 0.3, height * 0.045
        knee = (root + lean * 0.3, y - tall * 0.55)
        blade = [(root - half, y), (knee[0] - half * 0.7, knee[1]), (root + lean, y - tall)]
        shape.append(np.array([*blade, (knee[0] + half * 0.7, knee[1]), (root + half, y)]))
    return shape
