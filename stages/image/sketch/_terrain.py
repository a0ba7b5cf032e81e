"""Each terrain, from the horizon to the middle distance, with the landmarks that stand on it."""

from stages.image.sketch import _land
from stages.image.sketch._easel import Easel


def paint_terrain(e: Easel) -> None:
    h = e.horizon
    if e.scene.terrain in ("sea", "coast", "lake"):
        _land.peaks(e, h, 0.25 if e.scene.terrain == "lake" else 0.06, 0.1, capped=False)
        _land.water(e, h)
        return
    if e.scene.terrain == "desert":
        _land.mesas(e, h, 0.14, 0.15)
    else:
        _land.peaks(
            e, h, 0.36 if e.scene.terrain in ("mountains", "snow") else 0.1, 0.1, capped=True
        )
    for y, near in ((h + 0.02, 0.25), (h + 0.1, 0.42)):
        if e.scene.terrain == "forest":
            _land.treeline(e, e.ridge(y, 0.03, 2), near, near * 0.5)
        else:
            _land.hill(e, e.ridge(y, 0.03, 2), near, trees=12)
    _land.hill(e, e.ridge(0.76, 0.03, 2), 0.6)
