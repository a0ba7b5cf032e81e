"""Layers of distance from which the terrains are built. `near` runs from 0 (far) to 1."""

import numpy as np

from stages.image.sketch import plants as _plants
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import mix, rgb
from stages.image.sketch.shapes import Points, Shape, below, box, curve, disc, place, stroke, wave

_EVERGREEN = rgb("2c7358")


def peaks(e: Easel, base: float, height: float, near: float, *, capped: bool) -> None:
    p, rng = e.palette, e.rng
    colour = mix(p.land(near), p.horizon, max(0, 0.2 - near))
    foot = mix(colour, p.haze, 0.75)
    count = min(16, max(2, round(e.width * 0.95 / height)))
    spots = [(index + rng.uniform(-0.3, 0.3)) * e.width / (count - 1) for index in range(count)]
    rng.shuffle(spots)
    down = np.linspace(0, 1, 15)
    for x in spots:
        # Low under the sun, so that it still shows.
        tall = height * rng.uniform(0.6, 1.1) * min(1, 0.5 + abs(x - e.sun[0]) * 1.4)
        ys = base - tall * (1 - down)
        rough = tall * 0.085 * np.minimum(1, down * 5)
        left, spine, right = (
            np.stack([x + lean * tall * down**1.2 + rough * wave(rng, down, 9), ys], 1)
            for lean in (-rng.uniform(1.3, 2), rng.uniform(-0.4, 0.4), rng.uniform(1.3, 2))
        )
        e.canvas.fill([np.concatenate([left, right[::-1]])], colour, to=foot)
        if capped:
            hem = np.linspace(left[5], right[5], 11)
            hem[1:-1, 1] += [tall * rng.uniform(0.02, 0.11) * (-1) ** i for i in range(9)]
            e.canvas.fill([np.concatenate([left[:5], hem, right[4::-1]])], p.snow, 0.85)
        shaded = right if x > e.sun[0] else left
        shade = mix(p.land(near + 0.35), p.zenith, 0.3)
        e.canvas.fill([np.concatenate([spine, shaded[::-1]])], shade, 0.55, fade=True)
    e.canvas.fill(box(0, base - 0.002, e.width, base + 0.25), foot)


def hill(e: Easel, ridge: Points, near: float, *, trees: int = 0, tall: float = 0.05) -> None:
    if trees:
        copse(e, ridge, near, trees, tall)
    colour, top, low = e.soil(near), float(ridge.min()), float(ridge.max())
    foot = mix(colour, e.palette.haze, 0.45) if near < 0.45 else e.soil(min(1, near + 0.2))
    shape = below(e.xs, ridge, 1.01 if near > 0.4 else low + 0.26)
    e.canvas.fill(shape, colour, to=foot, span=(top, low + 0.12), rim=mix(colour, e.rim, 0.6))


def copse(
    e: Easel, ridge: Points, near: float, count: int, tall: float, around: float | None = None
) -> None:
    """Trees in loose groups along a ridge, or in one group `around` a spot."""
    e = e.aside()
    p, rng = e.palette, e.rng
    # Close trees would be confused with the figures in front of them.
    spots = [e.anywhere() for _ in range(12)]
    groups = [x for x in spots if near < 0.4 or abs(x - e.stage) > 0.35][:5] or [0.0]
    firs: Shape = []
    others: Shape = []
    for _ in range(count):
        x, size = rng.gauss(rng.choice(groups), tall * 1.1), tall * rng.uniform(0.55, 1.25)
        if around is not None:
            x = around + rng.uniform(-0.11, 0.11)
        y = e.height_at(ridge, x) + size * 0.05
        if e.scene.terrain == "desert":
            others += place(
                _plants.of_desert(e.scene.region), x, y, size * 0.8, rng.choice([-1, 1])
            )
        elif e.scene.terrain == "jungle":
            others += _plants.round_tree(rng, x, y, size)
        elif e.scene.season == "winter" or e.scene.terrain == "mountains" or rng.random() < 0.55:
            firs += _plants.pine(rng, x, y, size * 1.25)
        else:
            others += _plants.round_tree(rng, x, y, size)
    e.canvas.fill(firs, p.land(near + 0.1, _EVERGREEN))
    e.canvas.fill(others, p.land(near + 0.04, p.leaves), to=p.land(near + 0.12, p.leaves))


def treeline(
    e: Easel, ridge: Points, near: float, tall: float, bottom: float | None = None
) -> None:
    """Unbroken forest, lower towards the sun."""
    shape = below(e.xs, ridge, bottom or float(ridge.max()) + 0.26)
    x = 0.0
    while x < e.width:
        size = tall * e.rng.uniform(0.55, 1.2) * min(1, 0.45 + abs(x - e.sun[0]) * 1.3)
        shape += _plants.pine(e.rng, x, e.height_at(ridge, x) + size * 0.2, size * 1.2)
        x += max(0.008, size * e.rng.uniform(0.14, 0.36))
    colour = e.palette.land(near, _EVERGREEN)
    span = (float(ridge.mean()) - tall * 0.5, float(ridge.mean()) + 0.08)
    e.canvas.fill(shape, colour, to=mix(colour, e.palette.haze, 0.5), span=span)


def mesas(e: Easel, base: float, height: float, near: float) -> None:
    rock = e.ridge(0, 1, 4.5, 3)
    steps = np.clip((rock - 0.2) * 9, 0, 1) * 0.6 + np.clip(rock + 0.35, 0, 0.7) * 0.55
    colour = e.palette.land(near, rgb("d0643c"))
    shape = below(e.xs, base - height * steps + e.ridge(0, 0.003, 40), base + 0.25)
    foot = mix(colour, e.palette.haze, 0.65)
    e.canvas.fill(shape, colour, to=foot, span=(base - height, base + 0.03), rim=e.rim)


def spires(e: Easel, base: float, height: float, near: float) -> None:
    ridge = e.ridge(base, 0.018, 5, 4)
    for _ in range(9):
        x, girth = e.anywhere(), e.rng.uniform(0.012, 0.04)
        ridge -= height * e.rng.uniform(0.2, 1) * np.exp(-((abs(e.xs - x) / girth) ** 1.2))
    colour = e.palette.land(near)
    foot = mix(colour, e.palette.haze, 0.55)
    span = (base - height * 0.5, base + 0.08)
    e.canvas.fill(below(e.xs, ridge, base + 0.25), colour, to=foot, span=span, rim=e.rim)


def craters(e: Easel, ridge: Points, near: float, count: int) -> None:
    lips: Shape = []
    pits: Shape = []
    for index in range(count):
        x, drop = (index + e.rng.random()) * e.width / count, e.rng.uniform(0.02, 0.13)
        y, radius = e.height_at(ridge, x) + drop, drop * e.rng.uniform(0.4, 0.8)
        lips += disc(x, y + 0.002, radius * 1.12, radius * 0.24)
        pits += disc(x, y, radius, radius * 0.18)
    e.canvas.fill(lips, e.palette.far, 0.6)
    e.canvas.fill(pits, e.palette.land(near))


def water(e: Easel, line: float) -> None:
    p, rng, canvas = e.palette, e.rng, e.canvas
    sheet = box(0, line, e.width, 1.01)
    canvas.fill(sheet, p.sky)
    canvas.reflect(line, 0.9)
    deep = mix(p.zenith, p.middle, 0.55)
    canvas.fill(sheet, mix(p.sky, deep, 0.6), 0.42, to=mix(deep, p.ink, 0.6))
    ripples: Shape = []
    glints: Shape = []
    for _ in range(110):
        down = rng.random() ** 1.7
        y, long = line + 0.003 + down * (1 - line), rng.uniform(0.3, 1) * (0.02 + down * 0.07)
        ripples += disc(e.anywhere(), y, long, 0.0005 + down * 0.0016)
        x = rng.gauss(e.sun[0], 0.022 + down * 0.08)
        glints += disc(x, y, long * 0.65, 0.0006 + down * 0.002)
    canvas.fill(ripples, p.horizon, 0.28)
    if e.scene.weather not in ("rain", "storm", "fog"):
        canvas.fill(glints, p.light, 0.8, fade=True)


def swell(e: Easel, y: float, near: float, height: float) -> None:
    phase = e.xs * (26 - 17 * near) + e.ridge(0, 1.6, 2.5)
    crests = y + height * np.abs(np.sin(phase / 2)) + e.ridge(0, height * 0.6, 2)
    colour = mix(e.palette.land(near), e.palette.zenith, 0.4)
    deep = mix(colour, e.palette.ink, 0.4)
    e.canvas.fill(below(e.xs, crests), colour, 0.8, to=deep, rim=e.palette.snow)


def trunks(e: Easel, base: float, near: float, count: int) -> None:
    """Tall trees under one canopy, with a clearing for the sun."""
    e = e.aside()
    wood: Shape = []
    leaves: Shape = []
    for index in range(count):
        x = (index + e.rng.uniform(0.1, 0.9)) * e.width / count
        if abs(x - e.sun[0]) < 0.2:
            continue
        girth, lean = e.rng.uniform(0.012, 0.03), e.rng.uniform(-0.04, 0.04)
        trunk = curve((x, base + 0.1), (x - lean, 0.35), (x + lean, 0))
        wood += stroke(trunk, girth * 1.3, girth * 0.6)
        for at, side in ((7, -1), (8, 1)):
            wood += _plants.boughs(
                e.rng, trunk[at, 0], trunk[at, 1], 0.09, side * 0.7, girth * 0.4, 1
            )[0]
        for shift in (-0.09, 0.09) if e.scene.season != "winter" else ():
            leaves += _plants.foliage(e.rng, x + shift, e.rng.uniform(0, 0.08), 0.12, 0.03)
    colour = e.palette.land(near + 0.1)
    e.canvas.fill(wood, colour, to=mix(colour, e.palette.haze, 0.35))
    e.canvas.fill(
        leaves,
        e.palette.land(near + 0.2, e.palette.leaves),
        to=e.palette.land(near, e.palette.leaves),
    )


def path(e: Easel, x: float, y: float) -> None:
    t = np.linspace(0, 1, 40)
    middle = x - e.facing * (0.3 * t**2 + 0.11 * np.sqrt(t) * np.sin(t * e.rng.uniform(6, 9)))
    ys, half = y + 0.3 * t**1.4, 0.007 + 0.09 * t**1.3
    left, right = np.stack([middle - half, ys], 1), np.stack([middle + half, ys], 1)
    e.canvas.fill([np.concatenate([left, right[::-1]])], e.palette.horizon, 0.4, fade=True)
