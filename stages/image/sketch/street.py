"""The city seen from within: down a street, or from a roof."""

import numpy as np

from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import WARM, mix
from stages.image.sketch.shapes import (
    Points,
    Shape,
    box,
    curve,
    disc,
    drawing,
    place,
    polygon,
    stroke,
)

_TANK = drawing(
    "-24,42 -24,82 -28,82 0,100 28,82 24,82 24,42; # -28,42 28,39; -20,40 -17,40 -22,0 -25,0;"
    "20,40 17,40 22,0 25,0; -19,38 -19,36 22,4 22,6; 19,38 19,36 -22,4 -22,6"
)
_CHIMNEY = drawing("# -24,72 24,0; # -29,78 29,68; # -17,100 -6,75; # 5,94 16,75")


def street(e: Easel, line: float) -> None:
    """Two rows of houses that run to a point on `line`, over wet cobbles."""
    p, canvas = e.palette, e.canvas
    canvas.fill(box(0, line, e.width, 1.01), p.far)
    canvas.reflect(line, 0.5)
    canvas.fill(box(0, line, e.width, 1.01), p.far, 0.6, to=p.ink * 0.5)
    stones: Shape = []
    for _ in range(260):
        drop = e.rng.random() ** 1.4 * (1 - line)
        stones += disc(e.anywhere(), line + drop, 0.004 + drop * 0.08, 0.0005 + drop * 0.009)
    canvas.fill(stones, p.haze, 0.16)
    for side in (-1, 1):
        edges = np.geomspace(0.11, e.width * 0.75, 8)
        for index in range(7):
            _house(e, line, side * edges[index], side * edges[index + 1], 0.2 + index * 0.09)
    canvas.glow(e.sun[0], line - 0.03, 0.24, p.horizon, 0.4, 0.6)


def roof(e: Easel, level: float) -> Points:
    p, canvas = e.palette, e.canvas
    things = place(_TANK, e.site + 0.2 * e.facing, level, e.rng.uniform(0.3, 0.42))
    pole = e.stage - 0.36 * e.facing
    things += place(_CHIMNEY, pole + 0.07 * e.facing, level, 0.15)
    things += box(pole - 0.002, 0.4, pole + 0.002, level)
    for index in range(3):
        y, half = 0.42 + index * 0.022, 0.025 + index * 0.01
        things += box(pole - half, y, pole + half, y + 0.002)
    far_end = (e.site + 0.2 * e.facing, level - 0.17)
    things += stroke(curve((pole, 0.5), (e.width / 2, 0.68), far_end, 30), 0.0013)
    canvas.fill(things, p.land(0.88), rim=p.far)
    canvas.fill(box(0, level, e.width, 1.01), p.land(0.78), to=p.ink, rim=e.rim)
    bricks: Shape = []
    for _ in range(120):
        row = e.rng.randrange(8)
        x, y = (e.rng.randrange(int(e.width / 0.06) + 1) + row % 2 / 2) * 0.06, level + row * 0.024
        bricks += box(x, y + 0.03, x + 0.055, y + 0.05)
    canvas.fill(bricks, p.far, 0.2, fade=True)
    return np.full_like(e.xs, level - 0.006)


def _house(e: Easel, line: float, start: float, end: float, near: float) -> None:
    def panel(a: float, b: float, low: float, high: float) -> Shape:
        a, b = start + (end - start) * a, start + (end - start) * b
        corners = ((a, low), (a, high), (b, high), (b, low))
        return polygon(*((e.sun[0] + x, line - abs(x) * up) for x, up in corners))

    p, floors = e.palette, e.rng.randint(4, 7)
    top = floors * 0.2 - 0.06
    colour = p.land(near + e.rng.uniform(-0.03, 0.03))
    e.canvas.fill(panel(0, 1, -0.13, top), colour, to=mix(colour, p.haze, 0.18), rim=p.haze)
    dark = panel(0, 0.05, -0.13, top) + panel(0, 1, top - 0.04, top - 0.02)
    lit: Shape = []
    for floor in range(floors):
        for left in (0.15, 0.43, 0.71):
            window = panel(left, left + 0.15, floor * 0.2 - 0.07, floor * 0.2 + 0.035)
            (lit if e.rng.random() < 0.22 else dark).extend(window)
    e.canvas.fill(dark, p.ink, 0.35)
    e.canvas.fill(lit, mix(WARM, p.horizon, p.daylight), 0.35 + near * 0.65)
