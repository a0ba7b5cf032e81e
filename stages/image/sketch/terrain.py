"""Each terrain, from the horizon to the middle distance, with the landmarks that stand on it."""

import numpy as np

from stages.image.sketch import land as _land
from stages.image.sketch import sites as _sites
from stages.image.sketch import street as _street
from stages.image.sketch import town as _town
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import mix, rgb
from stages.image.sketch.shapes import Points, Shape, below, box, disc, polygon


def paint_terrain(e: Easel) -> None:
    _TERRAINS[e.scene.terrain](e)


def _sea(e: Easel) -> None:
    _islands(e)
    _land.water(e, e.horizon)
    _crossing(e)
    if _sites.standing(e):
        _headland(e, island=True)
    _sites.launch(e, 0.73, 1 if _sites.standing(e) else 1.5)
    rough = 1.8 if e.scene.weather == "storm" else 1
    for y, near in ((0.75, 0.3), (0.8, 0.45), (0.87, 0.65)):
        _land.swell(e, y, near, 0.05 * near * rough)


def _coast(e: Easel) -> None:
    _islands(e)
    _land.water(e, e.horizon)
    _crossing(e)
    _headland(e, island=e.rng.random() < 0.35)
    _sites.launch(e, e.horizon + 0.09, 0.65)


def _lake(e: Easel) -> None:
    h = e.horizon
    _land.peaks(e, h, e.rng.uniform(0.2, 0.34), 0.08, capped=e.rng.random() < 0.6)
    _land.treeline(e, e.ridge(h - 0.008, 0.006, 3), 0.32, e.rng.uniform(0.05, 0.09), h + 0.01)
    _land.water(e, h)
    e.canvas.mist(h, 0.018, e.palette.horizon, 0.5)
    _crossing(e)
    line = h + 0.085
    ridge = line + 0.012 - 0.06 * np.exp(-(((e.xs - e.site - 0.08 * e.facing) / 0.3) ** 4))
    ridge = np.minimum(ridge + e.ridge(0, 0.004, 14), line)
    with e.canvas.afloat(line):
        _land.copse(e, ridge, 0.5, 9, 0.1, around=e.site + 0.19 * e.facing)
        _sites.build(e, 0, e.site, e.height_at(ridge, e.site))
        sunk = box(0, line - 0.001, e.width, 1)
        e.canvas.fill(below(e.xs, ridge, line), e.soil(0.5), to=e.soil(0.75), holes=sunk)
    _sites.launch(e, h + 0.12, 0.7)


def _forest(e: Easel) -> None:
    h = e.horizon
    if e.rng.random() < 0.4:
        _land.peaks(e, h, 0.34, 0.02, capped=False)
    _land.treeline(e, e.ridge(h - 0.02, 0.03, 2), 0.14, 0.08)
    _land.treeline(e, e.ridge(h + 0.05, 0.03, 2), 0.3, 0.17)
    e.canvas.mist(h + 0.1, 0.05, e.palette.haze, 0.5)
    if e.rng.random() < 0.6:
        _land.trunks(e, h + 0.16, 0.4, 9)
    _knoll(e, h + 0.15, 0.46, trees=11, tall=0.17)


def _mountains(e: Easel) -> None:
    h = e.horizon
    _land.peaks(e, h, e.rng.uniform(0.36, 0.46), 0.08, capped=True)
    _land.hill(e, e.ridge(h - 0.01, 0.06, 3, 4), 0.22)
    e.canvas.mist(h + 0.05, 0.04, e.palette.haze, 0.5)
    if e.scene.terrain == "snow":
        _far_hill(e, h + 0.08, trees=20)
    else:
        _land.treeline(e, e.ridge(h + 0.1, 0.035, 2), 0.36, 0.06)
    _knoll(e, h + 0.16, 0.5, trees=20, tall=0.1)


def _hills(e: Easel) -> None:
    h = e.horizon
    if e.rng.random() < 0.5:
        _land.peaks(e, h, 0.22, 0.02, capped=e.rng.random() < 0.5)
    _land.hill(e, e.ridge(h - 0.03, 0.045, 2.4), 0.1)
    _far_hill(e, h + 0.04, trees=26)
    _knoll(e, h + 0.14, 0.44, trees=11, tall=0.09)


def _desert(e: Easel) -> None:
    if e.scene.region:
        e.canvas.fill(below(e.xs, e.ridge(e.horizon, 0.04, 3)), e.soil(0.1))
    else:
        _land.mesas(e, e.horizon, 0.11, 0.05)
        _land.mesas(e, e.horizon + 0.04, 0.2, 0.26)
    _far_hill(e, e.horizon + 0.07, trees=0)
    _knoll(e, e.horizon + 0.15, 0.44, trees=4, tall=0.11)


def _space(e: Easel) -> None:
    if e.view == "orbit":
        _orbit(e)
        return
    if e.scene.body == "moon":
        _moon(e)
        return
    if e.rng.random() < 0.5 and not e.scene.body:
        _land.spires(e, e.horizon + 0.02, 0.14, 0.08)
    else:
        _land.peaks(e, e.horizon + 0.02, 0.22, 0.12, capped=False)
    if e.view == "shore":
        _land.water(e, e.horizon + 0.02)
        _headland(e, island=True)
        return
    rocks = _land.spires if e.rng.random() < 0.6 and not e.scene.body else _land.mesas
    rocks(e, e.horizon + 0.08, 0.22, 0.3)
    _land.craters(e, _knoll(e, e.horizon + 0.15, 0.5, trees=0, tall=0), 0.75, 9)


def _moon(e: Easel) -> None:
    for drop, height, near in ((-0.02, 0.05, 0.3), (0.03, 0.02, 0.05), (0.11, 0.015, 0.2)):
        ridge = e.ridge(e.horizon + drop, height, 3, 3)
        if near == 0.2:
            _sites.build(e, 0, e.site, e.height_at(ridge, e.site) + 0.01)
        colour = e.palette.land(near)
        e.canvas.fill(
            below(e.xs, ridge), colour, to=e.palette.land(near + 0.4), rim=e.palette.light
        )
        _land.craters(e, ridge, near + 0.42, 10)


def _jungle(e: Easel) -> None:
    h = e.horizon
    _land.peaks(e, h, 0.3, 0.02, capped=False)
    for drop, near, tall in ((0, 0.16, 0.1), (0.07, 0.3, 0.18), (0.16, 0.46, 0.26)):
        _land.hill(e, e.ridge(h + drop, 0.03, 2), near, trees=26, tall=tall)
        e.canvas.mist(h + drop, 0.05, e.palette.haze, 0.3)


def _depths(e: Easel) -> None:
    for drop, near in ((0, 0.1), (0.09, 0.4)):
        _land.hill(e, e.ridge(e.horizon + drop, 0.06, 4, 3), near)


def _cloud_tops(e: Easel) -> None:
    for drop, alpha in ((0.02, 0.45), (0.1, 0.7)):
        puffs = box(0, e.horizon + drop, e.width, 1.01)
        for x in np.arange(0, e.width + 0.1, 0.11):
            puffs += disc(x, e.horizon + drop, 0.1, e.rng.uniform(0.03, 0.07))
        e.canvas.fill(puffs, e.palette.snow, alpha)


def _orbit(e: Easel) -> None:
    """The edge of a world, seen from above its clouds."""
    p, radius = e.palette, e.rng.uniform(1.6, 2.6)

    def limb(depth: float) -> Points:
        across = np.minimum(np.abs(e.xs - e.stage), radius * 0.99)
        return np.asarray(e.horizon + 0.03 + depth + radius - np.sqrt(radius**2 - across**2))

    for lift in (0.05, 0.028, 0.014, 0.005):
        e.canvas.fill(below(e.xs, limb(-lift)), p.horizon, 0.22)
    e.canvas.fill(below(e.xs, limb(0)), p.haze, to=p.middle, span=(e.horizon, 0.9), rim=p.light)
    for index in range(1, 9):
        depth = 0.006 * index**2
        ridge = limb(depth) + e.ridge(0, depth * 0.2, 14 / index, 4)
        colour = p.horizon if index % 3 == 2 else p.land(0.2 + index * 0.1)
        e.canvas.fill(below(e.xs, ridge), colour, 0.25 if index % 3 == 2 else 0.42)


def _city(e: Easel) -> None:
    line = {"roof": 0.82, "": 0.72}.get(e.view, e.horizon + 0.09)
    for height, near in ((0.4, 0.05), (0.44, 0.24), (0.27, 0.48)):
        _town.skyline(e, line, height, near)
        e.canvas.mist(line, 0.07, mix(e.palette.haze, e.palette.light, 0.1), 0.45)
    _sites.build(e, 0, e.site, line)
    if e.view == "street":
        _street.street(e, line)
    elif e.view == "quay":
        _land.water(e, line)
    _crossing(e, line + 0.03)
    _sites.launch(e, line + 0.05, 0.6)


def _islands(e: Easel) -> None:
    for near, height in ((0.0, 0.08), (0.16, 0.05)):
        ridge = np.minimum(e.ridge(e.horizon, height, 2.2, 4), e.horizon + 0.004)
        colour = mix(e.palette.land(near), e.palette.horizon, 0.3 - near)
        e.canvas.fill(below(e.xs, ridge, e.horizon + 0.01), colour, to=mix(colour, e.rim, 0.25))


def _crossing(e: Easel, line: float | None = None) -> None:
    if {"bridge", "train"} & {*e.scene.landmarks}:
        line = line or e.horizon + 0.04
        with e.canvas.afloat(line):
            _sites.bridge(e, line - 0.11, line)


def _headland(e: Easel, *, island: bool) -> None:
    p, rng = e.palette, e.rng
    line, tall = e.horizon + 0.13, rng.uniform(0.07, 0.1) if island else rng.uniform(0.17, 0.2)
    inland = (e.xs - e.site) * e.facing
    edge = 0.27 - (np.abs(inland - 0.04) if island else -inland + 0.04)
    rise = np.interp(edge, [-0.04, 0.02, 0.05, 0.08, 0.11, 0.2], [0, 0.18, 0.3, 0.8, 0.95, 1])
    ridge = line - rise * (tall + e.ridge(0, 0.006, 16, 3) + e.ridge(0, 0.012, 4, 1))
    rock = p.land(0.56, rgb("a88468"))
    with e.canvas.afloat(line):
        if not island:
            _land.copse(e, ridge, 0.48, 9, 0.075, around=e.site + 0.33 * e.facing)
            x = e.site + 0.24 * e.facing
            _sites.build(e, 1, x, e.height_at(ridge, x))
        _sites.build(e, 0, e.site, e.height_at(ridge, e.site))
        dry = rise > 0
        xs, ys = e.xs[dry], ridge[dry]
        e.canvas.fill(below(xs, ys, line), rock, to=p.land(0.78), rim=e.rim)
        facets: Shape = []
        for x in np.arange(xs[0] + 0.05, xs[-1] - 0.05, 0.05):
            x += rng.uniform(-0.02, 0.02)
            top, wide = e.height_at(ridge, x) + 0.008, rng.uniform(0.008, 0.05)
            knee = (x - wide * 0.6 * e.facing, top + (line - top) * rng.uniform(0.3, 0.7))
            facets += polygon((x, top), knee, (x - wide * e.facing, line), (x + wide * 0.3, line))
        e.canvas.fill(facets, p.far, 0.3, fade=True)
        turf = np.clip(rise - 0.8, 0, 1) * 5 * e.ridge(0.022, 0.008, 22)
        cap = np.concatenate([np.stack([xs, ys], 1), np.stack([xs, ys + turf[dry]], 1)[::-1]])
        e.canvas.fill([cap], e.soil(0.45), rim=e.rim)
    foam: Shape = []
    for _ in range(22):
        foam += disc(rng.uniform(xs[0], xs[-1]), line + rng.uniform(-0.001, 0.008), 0.03, 0.0013)
    e.canvas.fill(foam, p.snow, 0.6)


def _far_hill(e: Easel, y: float, trees: int) -> None:
    ridge = e.ridge(y, 0.04, 2)
    x = e.width / 2 - 0.05 * e.facing
    _sites.build(e, 1, x, e.height_at(ridge, x) + 0.003)
    if e.scene.terrain == "village":
        _town.houses(e, ridge, 0.36, 0.4)
    _land.hill(e, ridge, 0.27, trees=trees, tall=0.04)


def _knoll(e: Easel, y: float, near: float, trees: int, tall: float) -> Points:
    """The middle ground, which rises to carry the landmark."""
    _sites.bridge(e, y - 0.16, y + 0.08)
    crest = np.exp(-(((e.xs - e.site) / 0.36) ** 2))
    ridge: Points = y + 0.02 - 0.075 * crest + e.ridge(0, 0.025, 2.2) * (1 - crest)
    _land.copse(e, ridge, near, trees, tall)
    if e.scene.terrain == "village":
        _town.houses(e, ridge, 0.62, 0.12)
    _sites.build(e, 0, e.site, e.height_at(ridge, e.site) + 0.003)
    _land.hill(e, ridge, near)
    if _sites.standing(e) and e.scene.terrain != "space":
        _land.path(e, e.site, e.height_at(ridge, e.site) + 0.003)
    return ridge


_TERRAINS = {
    "sea": _sea,
    "coast": _coast,
    "lake": _lake,
    "forest": _forest,
    "mountains": _mountains,
    "snow": _mountains,
    "hills": _hills,
    "village": _hills,
    "cave": _lake,
    "desert": _desert,
    "space": _space,
    "city": _city,
    "jungle": _jungle,
    "underwater": _depths,
    "clouds": _cloud_tops,
}
