"""The nearest things, dark against the view, which frame it."""

import numpy as np

from stages.image.sketch import plants as _plants
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import mix, rgb
from stages.image.sketch.shapes import Shape, below, box, drawing, place, polygon, wave

_CRYSTAL = drawing("-7,0 -12,72 0,100 12,72 7,0")
_FACET = drawing("0,0 0,100 12,72 7,0")


def paint_frame(e: Easel) -> None:
    terrain = e.scene.terrain
    behind = 0 if e.facing > 0 else e.width
    if e.view == "orbit" or e.scene.place:
        return
    if terrain == "cave":
        _cave(e)
    if terrain in ("cave", "space"):
        _rocks(e)
        if not e.scene.body:
            _crystals(e)
    elif terrain == "desert":
        _rocks(e)
        at = (behind + 0.14 * e.facing, 0.95, e.rng.uniform(0.3, 0.45))
        e.canvas.fill(
            place(_plants.of_desert(e.scene.region), *at), e.palette.ink, rim=e.palette.far
        )
    elif terrain not in ("sea", "city"):
        if terrain == "forest":
            _tree(e, e.width - behind, -e.facing)
        if terrain == "forest" or e.rng.random() < (0.3 if terrain == "coast" else 0.7):
            # A canopy would hide whatever flies.
            flying = {"balloon", "starship"} & {*e.scene.landmarks}
            firs = flying or terrain in ("mountains", "snow") or e.rng.random() < 0.3
            (_firs if firs else _tree)(e, behind, e.facing)
        if e.scene.season != "winter":
            _undergrowth(e)


def _tree(e: Easel, edge: float, inward: int) -> None:
    e = e.aside()
    p, rng = e.palette, e.rng
    x = edge + inward * rng.uniform(0.03, 0.09)
    ys = np.linspace(-0.02, 1.02, 30)
    spine = x + 0.018 * wave(rng, ys, 2.5, 1)
    half = 0.022 + 0.016 * ys + 0.07 * ys**10
    wood = [
        np.concatenate([np.stack([spine - half, ys], 1), np.stack([spine + half, ys], 1)[::-1]])
    ]
    tips = [(x, 0.02)]
    for y, angle, length in ((0.36, 0.75, 0.17), (0.17, 1.3, 0.2)):
        root = float(np.interp(y, ys, spine))
        limb, ends = _plants.boughs(rng, root, y, length, angle * inward, 0.024, 2)
        wood += limb
        tips += ends
    bare = e.scene.season == "winter"
    for near, drop, radius in ((0.7, 0.0, 0.085), (0.9, -0.05, 0.075)):
        leaves: Shape = []
        for tip_x, tip_y in () if bare else tips:
            leaves += _plants.foliage(rng, tip_x + rng.gauss(0, 0.02), tip_y + drop, radius, 0.036)
        e.canvas.fill(leaves, p.land(near + 0.08, p.leaves), to=p.land(near - 0.08, p.leaves))
        if not drop:
            e.canvas.fill(wood, p.land(0.95))


def _firs(e: Easel, edge: float, inward: int) -> None:
    for reach, tall, near in ((0.16, 0.58, 0.82), (0.03, 0.9, 0.97)):
        fir = _plants.pine(e.rng, edge + inward * reach, 1.05, tall * e.rng.uniform(0.85, 1.1))
        rim = e.palette.snow if e.scene.season == "winter" else e.palette.middle
        e.canvas.fill(fir, e.palette.land(near, rgb("2c7358")), rim=rim)


def _undergrowth(e: Easel) -> None:
    for edge, inward in ((0, 1), (e.width, -1)):
        if e.scene.terrain == "coast" and inward != e.facing:
            continue
        growth: Shape = []
        for _ in range(9):
            reach = e.rng.random() ** 1.5 * 0.45
            plant = _plants.fern if e.rng.random() < 0.55 else _plants.tuft
            tall = (0.27 - reach * 0.4) * e.rng.uniform(0.6, 1.1)
            growth += plant(e.rng, edge + inward * reach, 1.02, tall)
        e.canvas.fill(growth, e.palette.ink * 0.8, rim=e.palette.middle)


def _rocks(e: Easel) -> None:
    sides = (2 * e.xs / e.width - 1) ** 4
    ridge = e.ridge(1, 0.03, 7, 4) - 0.16 * sides
    e.canvas.fill(below(e.xs, ridge), e.palette.ink * 0.85, rim=e.palette.middle)


def _crystals(e: Easel) -> None:
    colour = e.palette.lit(e.rng.choice(["70f0e8", "ff90d8", "a0c0ff"]))
    bright = mix(colour, e.palette.light, 0.5)
    for x in (e.rng.uniform(0.05, 0.2), e.width - e.rng.uniform(0.05, 0.2)):
        e.canvas.glow(x, 0.87, 0.11, bright, 0.28)
        for tilt in (-0.7, 0.6, -0.25, 0.15):
            pose = (
                x + tilt * 0.03,
                0.95,
                e.rng.uniform(0.11, 0.18) * (1 - abs(tilt) * 0.6),
                1,
                tilt,
            )
            e.canvas.fill(place(_CRYSTAL, *pose), bright, to=e.palette.land(0.8))
            e.canvas.fill(place(_FACET, *pose), e.palette.middle, 0.4)


def _cave(e: Easel) -> None:
    turn = np.linspace(0, np.pi, 140)
    for reach, near in ((0.8, 0.62), (0.92, 0.8), (1.04, 0.96)):
        radius = reach * (1 + 0.06 * wave(e.rng, turn, 4, 4))
        xs = e.width / 2 * (1 + np.cos(turn) * radius)
        ys = 1.02 - np.sin(turn) ** 0.6 * radius * 0.98
        colour = e.palette.land(near)
        e.canvas.fill(box(0, 0, e.width, 1.01), colour, holes=[np.stack([xs, ys], 1)])
        drips: Shape = []
        for at in e.rng.sample(range(30, 110), 12):
            x, y, long = xs[at], ys[at], e.rng.uniform(0.03, 0.13)
            drips += polygon((x - long * 0.2, y - 0.04), (x, y + long), (x + long * 0.2, y - 0.04))
        e.canvas.fill(drips, colour)
