"""Puts a finished drawing on the canvas, in the light of the scene."""

from dataclasses import replace

import numpy as np
from PIL import Image

from stages.image.sketch.canvas import planes_of
from stages.image.sketch.easel import Easel
from stages.image.sketch.ink import inked, modelled
from stages.image.sketch.vectors import Drawing, render


def paste(
    e: Easel,
    art: Drawing | Image.Image,
    x: float,
    y: float,
    size: float,
    facing: int = 1,
    *,
    daylight: float | None = None,
    sunk: float = 0,
) -> None:
    """It stands at (x, y), and 100 of its units are `size` high. `sunk` of it is under water."""
    rows = e.canvas.rows
    if isinstance(art, Drawing):
        left, _, right, top = art.bounds
        left, right, top, unit = left - 2, right + 2, top + 4, size * rows / 100
        shape = (max(round((right - left) * unit), 1), max(round(top * unit), 1))
        picture = render(art.markup, (left, -2, right, top - 2), *shape)
        light = facing if e.sun[0] > e.width / 2 else -facing
        picture = inked(modelled(picture, 2.4 * unit, light), rows / 360, 0.7)
        y += size * 0.02
        before = (-left if facing > 0 else right) * unit
    else:
        tall = max(round(size * rows), 1)
        picture = art.resize((max(round(tall * art.width / art.height), 1), tall))
        before = picture.width / 2
    rgba = planes_of(picture)[:, : max(round(picture.height * (1 - sunk)), 1), ::facing]
    p = replace(e.palette, colourful=max(e.palette.colourful, 0.55))
    # A figure is what the picture is about, so it keeps more of its colour than the land does.
    rgba[:3] = p.toned(rgba[:3], 0.72 + 0.28 * p.daylight if daylight is None else daylight)
    down = np.linspace(0, 1, rgba.shape[1], dtype=np.float32)[:, None]
    rgba[:3] += (p.middle[:, None, None] - rgba[:3]) * (0.12 * down**2)
    e.canvas.lay(rgba, round(x * rows - before), round(y * rows) - rgba.shape[1])
