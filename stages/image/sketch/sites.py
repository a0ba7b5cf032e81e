"""Puts landmarks where they belong: on the ground, on the water or in the air."""

import numpy as np

from stages.image.sketch import landmarks as _landmarks
from stages.image.sketch import plants as _plants
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import FLAME, WARM, mix, rgb
from stages.image.sketch.shapes import Shape, box, disc, drawing, place, polygon, stroke
from stages.image.sketch.sprite import stamp

_BIRDS = (
    drawing("~ -100,30! -50,48 0,10! 50,56 100,44! 52,36 0,-12! -52,28"),
    drawing("~ -90,-14! -48,26 0,10! 48,30 90,-6! 46,12 0,-10! -46,8"),
)


def standing(e: Easel) -> list[str]:
    return [name for name in e.scene.landmarks if name in _landmarks.BUILDINGS or name == "tree"]


def build(e: Easel, rank: int, x: float, y: float) -> None:
    """The first building (rank 0) is close and large, the second far off."""
    e = e.aside()
    for name in standing(e)[rank : rank + 1]:
        # Never so tall that the top leaves the picture.
        scale = min(e.rng.uniform(0.92, 1.2), (y - 0.04) / 0.36) * (0.55 if rank else 1)
        if name == "tree":
            _great_tree(e, x, y, scale)
            continue
        sprite = _landmarks.BUILDINGS[name]
        size = sprite.height * scale
        if name == "lighthouse":
            _beam(e, x, y - size * 0.82)
        if name == "cottage":
            _smoke(e, x + size * 0.3 * e.facing, y - size, size, e.facing)
        stamp(e, sprite, x, y, scale, e.facing, haze=0.35 if rank else 0.05)


def bridge(e: Easel, deck: float, foot: float) -> None:
    if not {"bridge", "train"} & {*e.scene.landmarks}:
        return
    span = e.rng.uniform(0.13, 0.18)
    arches: Shape = []
    for x in np.arange(-e.rng.random() * span, e.width + span, span):
        radius = span * 0.39
        spring = deck + 0.018 + radius
        arches += disc(x, spring, radius) + box(x - radius, spring, x + radius, foot + 0.01)
    stone = e.palette.land(0.5, rgb("c09878"))
    wall = box(0, deck, e.width, foot)
    e.canvas.fill(wall, stone, to=mix(stone, e.palette.haze, 0.3), holes=arches, rim=e.rim)
    e.canvas.fill(box(0, deck + 0.007, e.width, deck + 0.01), e.palette.ink, 0.25)
    if "train" in e.scene.landmarks:
        x = e.width / 2 + 0.2 * e.facing
        _smoke(e, x + 0.023 * e.facing, deck - 0.053, 0.16, -e.facing)
        stamp(e, _landmarks.ENGINE, x, deck, 1, e.facing)
        for index in range(1, 5):
            stamp(e, _landmarks.CARRIAGE, x - index * 0.08 * e.facing, deck)


def launch(e: Easel, y: float, scale: float = 1) -> None:
    """A boat, in the open water between the figures and the landmark."""
    middle = e.width / 2 - 0.04 * e.facing
    x = middle if standing(e) or e.scene.terrain == "coast" else e.site
    facing = e.rng.choice([-1, 1])
    if "boat" in e.scene.landmarks:
        with e.canvas.afloat(y):
            stamp(e, _landmarks.BOAT, x, y, scale, facing)


def fly(e: Easel) -> None:
    rng, named = e.rng, e.scene.landmarks
    x = min(e.stage * e.facing, e.sun[0] * e.facing - 0.28) * e.facing if standing(e) else e.site
    x = min(max(x, 0.25), e.width - 0.25)
    for name, sprite, tilt in (
        ("starship", _landmarks.STARSHIP, -0.2),
        ("balloon", _landmarks.BALLOON, 0),
    ):
        if name not in named:
            continue
        y, facing = rng.uniform(0.26, 0.36), 1 if x < e.width / 2 else -1
        if name == "starship":
            trail = place(stroke([(-0.6, -0.02), (-5, -0.02)], 0.1, 0), x, y, 0.15, facing, tilt)
            e.canvas.fill(trail, FLAME, 0.45)
        if name == "balloon":
            stamp(e, sprite, x + 0.22 * facing, y + 0.06, 0.35, haze=0.45)
        stamp(e, sprite, x, y, 1, facing, tilt=tilt)
        x += 0.45 * facing
    fair = e.scene.weather in ("clear", "clouds") and not e.dark
    if "birds" in named or (fair and rng.random() < 0.6):
        x, y = e.sun[0] + rng.uniform(-0.3, 0.3), rng.uniform(0.16, 0.28)
        flock: Shape = []
        near = 1.6 if "birds" in named else 1
        for index in range(rng.randint(4, 8)):
            at = (x + index * 0.045 + rng.uniform(-0.01, 0.01), y + rng.gauss(0, 0.035))
            flock += place(
                rng.choice(_BIRDS), *at, rng.uniform(0.009, 0.02) * near, 1, rng.gauss(0, 0.2)
            )
        e.canvas.fill(flock, e.palette.land(0.65))


def _beam(e: Easel, x: float, y: float) -> None:
    strength = 1 - e.palette.daylight
    for reach, spread in ((1.3, 0.11), (0.95, 0.06), (0.6, 0.025), (-0.5, 0.04), (-0.3, 0.015)):
        end, lift = x - reach * e.facing, y - 0.06 * reach
        ray = polygon((x, y - 0.006), (end, lift - spread), (end, lift + spread), (x, y + 0.006))
        e.canvas.fill(ray, FLAME, 0.24 * strength**2, fade_across=(x, end))
    e.canvas.glow(x, y, 0.09, WARM, 0.45 * strength)


def _smoke(e: Easel, x: float, y: float, size: float, drift: int) -> None:
    for step in range(1, 9):
        t = step / 8
        at = (x + drift * size * t * t * 0.9, y - size * t * 0.6 + e.rng.gauss(0, size * 0.015))
        e.canvas.fill(disc(*at, size * (0.03 + 0.09 * t)), e.palette.snow, 0.45 * (1.1 - t))


def _great_tree(e: Easel, x: float, y: float, scale: float) -> None:
    p = e.palette
    wood, tips = _plants.boughs(e.rng, x, y + 0.02, 0.13 * scale, 0, 0.045 * scale, 3)
    for near, lift, radius in ((0.68, 0.0, 0.085), (0.5, 0.03, 0.06)):
        leaves: Shape = []
        for tip_x, tip_y in tips if e.scene.season != "winter" else ():
            spot = (x + (tip_x - x) * 1.15, tip_y - lift * scale)
            leaves += _plants.foliage(e.rng, *spot, radius * scale, 0.022 * scale)
        e.canvas.fill(leaves, p.land(near - 0.08, p.leaves), to=p.land(near + 0.08, p.leaves))
        if not lift:
            e.canvas.fill(wood, p.land(0.82))
