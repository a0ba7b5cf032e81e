"""The near ground, with the lights that stand on it."""

import numpy as np

from stages.image.sketch import land as _land
from stages.image.sketch import landmarks as _landmarks
from stages.image.sketch import plants as _plants
from stages.image.sketch import street as _street
from stages.image.sketch.easel import LEVEL, Easel
from stages.image.sketch.palette import WARM, mix
from stages.image.sketch.shapes import (
    Points,
    Shape,
    below,
    box,
    curve,
    disc,
    drawing,
    place,
    polygon,
    stroke,
)
from stages.image.sketch.sprite import stamp

_BOULDER = drawing("-100,-40 -88,40 -45,88 20,100 70,62 105,-10 80,-60")


def paint_stage(e: Easel) -> Points:
    """Return the line on which figures stand."""
    if e.view == "orbit" or (e.scene.terrain == "sea" and e.scene.all_afloat):
        return np.full_like(e.xs, LEVEL)
    if e.view == "street":
        ridge = np.full_like(e.xs, LEVEL + 0.015)
    elif e.view == "roof":
        ridge = _street.roof(e, LEVEL + 0.01)
    else:
        ridge = _quay(e) if e.view == "quay" else _bank(e)
    if "lamp" in e.scene.landmarks or e.view in ("quay", "street"):
        _lamp(e, e.stage - 0.32 * e.facing, ridge)
    if "campfire" in e.scene.landmarks:
        x = e.stage + 0.36 * e.facing
        y = e.height_at(ridge, x) + 0.008
        e.canvas.glow(x, y, 0.17, WARM, 0.35, 0.25)
        stamp(e, _landmarks.CAMPFIRE, x, y, 1.3)
    return ridge


def hang_lanterns(e: Easel) -> None:
    if "lanterns" not in e.scene.landmarks:
        return
    if e.scene.terrain in ("forest", "village", "city", "cave"):
        start, end = e.rng.uniform(0.08, 0.25), e.rng.uniform(0.08, 0.25)
        cord = curve((0, start), (e.width / 2, 0.42), (e.width, end), 45)
        e.canvas.fill(stroke(cord, 0.002), e.palette.ink)
        for x, y in cord[2::4]:
            stamp(e, _landmarks.LANTERN, x, y, e.rng.uniform(0.85, 1.2))
        return
    for _ in range(14):
        far = e.rng.random()
        stamp(e, _landmarks.LANTERN, e.anywhere(), 0.06 + far * 0.4, 1.05 - far * 0.75)


def _bank(e: Easel) -> Points:
    p, rng, terrain = e.palette, e.rng, e.scene.terrain
    ahead = (e.xs - e.stage) * e.facing
    wet = e.scene.watery or e.view == "shore"
    fall = np.clip((ahead - 0.32) / (0.5 if wet else 0.8), 0, 1) * (not e.scene.place)
    ridge: Points = LEVEL + (1 - np.cos(fall * np.pi)) * (0.15 if wet else 0.05) + 0.02 * ahead**2
    rocky = terrain in ("sea", "space", "cave")
    ridge += e.ridge(0, 0.007, 9 if rocky else 4, 3 if rocky else 1)
    ridge += e.ridge(0, 0.035, 8, 2) * fall * wet
    if wet:
        _boulders(e, ridge)
    colour = p.land(0.45 if e.scene.body else 0.82) if rocky else e.soil(0.72)
    foot = p.ink if rocky else e.soil(0.97)
    e.canvas.fill(below(e.xs, ridge), colour, to=foot, span=(LEVEL, 1), rim=mix(colour, e.rim, 0.6))
    if e.scene.body:
        _land.craters(e, ridge + 0.04, 0.85, 6)
    if rocky or terrain == "desert" or e.scene.season == "winter":
        return ridge
    grass: Shape = []
    for _ in range(90):
        x = e.anywhere()
        grass += _plants.tuft(rng, x, e.height_at(ridge, x) + 0.005, rng.uniform(0.012, 0.032))
    e.canvas.fill(grass, colour, to=foot, span=(LEVEL, 1))
    for code in rng.sample(["fff4e0", "ffd45c", "ff9ab0", "b8b0ff"], 2):
        petals: Shape = []
        for _ in range(45):
            x, drop = e.anywhere(), rng.uniform(0.01, 0.2)
            petals += disc(x, e.height_at(ridge, x) + drop, 0.0014 + drop * 0.014)
        e.canvas.fill(petals, p.lit(code), 0.35 + p.daylight * 0.7)
    return ridge


def _boulders(e: Easel, ridge: Points) -> None:
    for reach in (0.5, 0.59, 0.65, 0.72):
        x, size = e.stage + reach * e.facing, e.rng.uniform(0.04, 0.08)
        pose = (x, e.height_at(ridge, x) + size * 0.35, size, e.rng.choice([-1, 1]))
        e.canvas.fill(place(_BOULDER, *pose), e.palette.land(0.68), to=e.palette.ink, rim=e.rim)


def _quay(e: Easel) -> Points:
    p, level = e.palette, LEVEL + 0.01
    rails = box(0, level - 0.085, e.width, level - 0.079)
    rails += box(0, level - 0.02, e.width, level - 0.017)
    for index, x in enumerate(np.arange(e.rng.uniform(-0.03, 0), e.width, 0.028)):
        half = 0.0012 if index % 8 else 0.005
        rails += box(x - half, level - 0.08, x + half, level)
        rails += [] if index % 8 else disc(x, level - 0.092, 0.008)
    e.canvas.fill(rails, p.land(0.9))
    e.canvas.fill(box(0, level, e.width, 1.01), p.land(0.7), to=p.ink, rim=p.far)
    stones: Shape = []
    for _ in range(170):
        drop = e.rng.uniform(0.01, 0.22)
        stones += disc(e.anywhere(), level + drop, 0.012 + drop * 0.1, 0.001 + drop * 0.012)
    e.canvas.fill(stones, p.far, 0.22)
    return np.full_like(e.xs, level + 0.004)


def _lamp(e: Easel, x: float, ridge: Points) -> None:
    y = e.height_at(ridge, x) + 0.005
    top, strength = y - _landmarks.LAMP.height * 0.9, 1 - e.palette.daylight
    for spread in (0.14, 0.22):
        cone = polygon((x - 0.012, top), (x + 0.012, top), (x + spread, y), (x - spread, y))
        e.canvas.fill(cone, WARM, 0.2 * strength, fade=True, span=(top, y + 0.05))
    e.canvas.glow(x, top, 0.13, WARM, 0.35 * strength)
    e.canvas.glow(x, y + 0.03, 0.18, WARM, 0.35 * strength, 0.16)
    stamp(e, _landmarks.LAMP, x, y)
