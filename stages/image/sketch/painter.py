"""The `sketch` backend: one picture, painted from back to front."""

import random

import numpy as np

from stages.backend import Context, Floats
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch.canvas import Canvas
from stages.image.sketch.easel import Easel
from stages.image.sketch.frame import paint_frame
from stages.image.sketch.palette import choose_palette
from stages.image.sketch.scene import Scene, read_scene
from stages.image.sketch.sites import fly
from stages.image.sketch.sky import paint_sky
from stages.image.sketch.stage import hang_lanterns, paint_stage
from stages.image.sketch.terrain import paint_terrain
from stages.image.sketch.weather import paint_air, paint_lightning, paint_weather


class Sketch:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._size = (spec.width or 1280, spec.height or 720)
        self._paint_scene = paint_scene

    def paint(self, job: ImageJob) -> Floats:
        rng = random.Random(f"{job.scene}\n{job.style}\n{job.seed}".encode(errors="replace"))
        return self._paint_scene(read_scene(job), rng, *self._size)

    def damage(self, fault: str) -> None:
        """There are no weights to spoil, so a drill breaks the painter until it is built anew."""
        if fault not in ("black_frames", "noise"):
            raise ValueError("it has only black_frames and noise")

        def broken(scene: Scene, rng: random.Random, columns: int, rows: int) -> Floats:
            static = np.random.default_rng(rng.getrandbits(64)).random((rows, columns, 3))
            return (static * (fault == "noise")).astype(np.float32)

        self._paint_scene = broken


def paint_scene(scene: Scene, rng: random.Random, columns: int, rows: int) -> Floats:
    easel = _compose(scene, rng, Canvas(columns, rows, rng.getrandbits(64)))
    paint_sky(easel)
    paint_lightning(easel)
    paint_terrain(easel)
    fly(easel)
    paint_air(easel)
    paint_stage(easel)
    paint_frame(easel)
    hang_lanterns(easel)
    paint_weather(easel)
    return easel.canvas.finish()


def _view(scene: Scene, rng: random.Random) -> str:
    named = {*scene.landmarks, *scene.figures}
    if scene.terrain == "city":
        if named & {"boat", "bridge", "train", "whale"}:
            return "quay"
        return rng.choice(["quay", "street"] + ([] if "lamp" in named else ["roof"]))
    if scene.terrain == "space":
        aloft = named <= {"starship"}
        return rng.choice(["plain", "shore"] + (["orbit", "orbit"] if aloft else []))
    return ""


def _compose(scene: Scene, rng: random.Random, canvas: Canvas) -> Easel:
    side = rng.choice([-1, 1])
    horizon = rng.uniform(0.5, 0.6)
    site = canvas.width * (0.5 + side * rng.uniform(0.13, 0.25))
    stage = canvas.width * (0.5 - side * rng.uniform(0.13, 0.24))
    low = scene.time in ("dawn", "sunset") and scene.terrain != "space"
    sun = (
        canvas.width * (0.5 - side * rng.uniform(-0.04, 0.2)),
        horizon - rng.uniform(0.1, 0.2) if low else rng.uniform(0.14, 0.27),
    )
    canvas.light = sun
    return Easel(
        canvas, scene, choose_palette(scene, rng), rng, horizon, site, stage, sun, _view(scene, rng)
    )
