"""What every brush needs: the canvas, the scene, its colours and its composition."""

import random
from dataclasses import dataclass, replace

import numpy as np

from stages.backend import Floats
from stages.image.sketch.canvas import Canvas
from stages.image.sketch.palette import Palette, mix
from stages.image.sketch.scene import Scene
from stages.image.sketch.shapes import Points, wave

LEVEL = 0.775
"""Feet stay above the captions, which cover the bottom fifth."""


@dataclass(frozen=True)
class Easel:
    canvas: Canvas
    scene: Scene
    palette: Palette
    rng: random.Random
    horizon: float
    site: float
    """Where the main landmark stands, left or right of the middle."""
    stage: float
    """Where the figures stand: across from the landmark, looking at it."""
    sun: tuple[float, float]
    view: str
    """Which way of seeing the terrain this is, where it has several."""

    @property
    def width(self) -> float:
        return self.canvas.width

    @property
    def facing(self) -> int:
        return 1 if self.site > self.stage else -1

    @property
    def dark(self) -> bool:
        return self.scene.time in ("dusk", "night") or self.scene.terrain == "space"

    @property
    def xs(self) -> Points:
        return np.linspace(-0.02, self.width + 0.02, 260)

    @property
    def rim(self) -> Floats:
        return mix(self.palette.horizon, self.palette.light, 0.4)

    def aside(self) -> "Easel":
        """For a brush whose draws depend on the hour or season, so that the rest do not."""
        return replace(self, rng=random.Random(self.rng.random()))

    def anywhere(self) -> float:
        return self.rng.uniform(0, self.width)

    def ridge(self, y: float, height: float, frequency: float, octaves: int = 2) -> Points:
        return y + height * wave(self.rng, self.xs, frequency, octaves)

    def height_at(self, ridge: Points, x: float) -> float:
        return float(np.interp(x, self.xs, ridge))

    def soil(self, near: float) -> Floats:
        """The ground's colour at a distance. Snow and sand stay pale even close by."""
        palette = self.palette
        if self.scene.terrain == "underwater":
            return palette.land(near)
        if self.scene.season == "winter" and self.scene.terrain not in ("space", "city", "cave"):
            return mix(palette.snow, mix(palette.sky, palette.middle, 0.7), near * 0.85)
        if self.scene.terrain == "desert":
            return mix(palette.land(near, palette.ground), palette.lit("e8b068"), near * 0.75)
        return palette.land(near, palette.ground)
