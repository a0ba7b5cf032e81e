"""Skylines and villages."""

from stages.image.sketch import landmarks as _landmarks
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import WARM, mix
from stages.image.sketch.shapes import Points, Shape, box, polygon
from stages.image.sketch.sprite import stamp


def skyline(e: Easel, base: float, height: float, near: float) -> None:
    rng = e.rng
    walls = box(0, base - 0.02, e.width, base)
    sides: Shape = []
    windows: Shape = []
    x, pitch = -0.03, 0.008 + near * 0.014
    while x < e.width:
        wide = rng.uniform(0.045, 0.09) * (1 + near)
        top = base - height * rng.uniform(0.35, 1) * min(1.15, 0.45 + abs(x - e.sun[0]) * 1.1)
        walls += box(x, top, x + wide, base) + _roof(e, x + wide / 2, top, wide)
        sides += box(x + wide * 0.78, top, x + wide, base)
        busy = rng.uniform(0.04, 0.4)
        for row in range(1, int((base - top) / pitch / 1.4)):
            for column in range(int(wide / pitch) - 1):
                if rng.random() < busy:
                    left, y = x + (column + 0.7) * pitch, top + row * pitch * 1.4
                    windows += box(left, y, left + pitch * 0.42, y + pitch * 0.7)
        x += wide + rng.uniform(-0.005, 0.025)
    colour = e.palette.land(near)
    foot = mix(colour, e.palette.haze, 0.55 - near * 0.6)
    e.canvas.fill(walls, colour, to=foot, span=(base - height * 0.6, base), rim=e.palette.haze)
    e.canvas.fill(sides, e.palette.ink, near * 0.4, fade=True)
    e.canvas.fill(windows, mix(WARM, e.palette.light, e.palette.daylight), min(1, 0.2 + near * 1.2))


def houses(e: Easel, ridge: Points, scale: float, haze: float) -> None:
    x = e.site - e.rng.uniform(0.45, 0.6)
    while x < e.site + 0.5:
        size = scale * e.rng.uniform(0.8, 1.15)
        y = e.height_at(ridge, x) + 0.003
        stamp(e, _landmarks.COTTAGE, x, y, size, e.rng.choice([-1, 1]), haze=haze)
        x += scale * e.rng.uniform(0.17, 0.34)


def _roof(e: Easel, x: float, y: float, wide: float) -> Shape:
    kind = e.rng.randrange(5)
    if kind == 0:
        steps = box(x - wide * 0.34, y - wide * 0.3, x + wide * 0.34, y)
        steps += box(x - wide * 0.18, y - wide * 0.55, x + wide * 0.18, y)
        return steps + polygon((x - wide * 0.07, y), (x, y - wide * 1.3), (x + wide * 0.07, y))
    if kind == 1:
        w = wide * 0.13
        tank = polygon(
            (x - w, y - w), (x - w, y - 3 * w), (x, y - 4 * w), (x + w, y - 3 * w), (x + w, y - w)
        )
        return tank + box(x - w, y - w, x - w * 0.7, y) + box(x + w * 0.7, y - w, x + w, y)
    if kind == 2:
        return polygon((x - wide / 2, y), (x, y - wide * 0.45), (x + wide / 2, y))
    return box(x - wide * 0.35, y - wide * 0.12, x + wide * 0.1, y)
