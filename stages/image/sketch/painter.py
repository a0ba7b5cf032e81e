"""The `sketch` backend: one picture, painted from back to front."""

import random
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps

from stages.backend import Context, Floats
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sizes import shaped
from stages.image.sketch.blocking import artwork, move_in, paint_figures
from stages.image.sketch.canvas import Canvas, planes_of
from stages.image.sketch.easel import LEVEL, Easel
from stages.image.sketch.frame import paint_frame
from stages.image.sketch.palette import choose_palette
from stages.image.sketch.scene import Scene, read_scene
from stages.image.sketch.sets import paint_set
from stages.image.sketch.shapes import Points
from stages.image.sketch.sites import fly
from stages.image.sketch.sky import paint_sky
from stages.image.sketch.stage import hang_lanterns, paint_stage
from stages.image.sketch.terrain import paint_terrain
from stages.image.sketch.weather import paint_air, paint_lightning, paint_weather

_WIDTH, _HEIGHT = 1280, 720


class Sketch:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._spec = spec
        self._paint_scene = paint_scene

    def paint(self, job: ImageJob) -> Floats:
        rng = random.Random(f"{job.scene}\n{job.style}\n{job.seed}".encode(errors="replace"))
        return self._paint_scene(read_scene(job), rng, *self._size(job.aspect))

    def _size(self, aspect: float | None) -> tuple[int, int]:
        width, height = self._spec.width, self._spec.height
        if aspect and not (width or height):
            return shaped(_WIDTH * _HEIGHT, aspect, step=8)
        return width or _WIDTH, height or _HEIGHT

    def damage(self, fault: str) -> None:
        """There are no weights to spoil, so a drill breaks the painter until it is built anew."""
        if fault not in ("black_frames", "noise"):
            raise ValueError("it has only black_frames and noise")

        def broken(scene: Scene, rng: random.Random, columns: int, rows: int) -> Floats:
            static = np.random.default_rng(rng.getrandbits(64)).random((rows, columns, 3))
            return (static * (fault == "noise")).astype(np.float32)

        self._paint_scene = broken


def paint_scene(scene: Scene, rng: random.Random, columns: int, rows: int) -> Floats:
    """`rng` decides what passes, such as rain. The scene's key decides what stays."""
    key = scene.key or str(rng.random())
    backdrop = artwork(scene.backdrop)
    if not backdrop:
        scene = replace(scene, backdrop=None)
    e = _compose(scene, rng, key, Canvas(columns, rows, rng.getrandbits(64)))
    if backdrop or scene.indoors:
        e = replace(e, palette=e.palette.indoors(scene.time in ("dusk", "night")))
    if backdrop:
        e.canvas.planes[:] = 1
        e.canvas.cover(ImageOps.fit(backdrop, (columns, rows)))
        e.canvas.planes[:] = e.palette.toned(e.canvas.planes, 1 - e.dark / 2)
        ground = np.full_like(e.xs, LEVEL + 0.01)
    else:
        # At sea, there is a rock to stand on only if someone needs it.
        lasts = scene.key and (scene.place or scene.terrain != "sea")
        empty = replace(scene, figures=(), things=(), pose="", face="", framing="wide")
        size = (key, columns, rows)
        scenery, ground = _known_scenery(empty, *size) if lasts else _scenery(scene, *size)
        e.canvas.planes[:] = planes_of(scenery)
    air = e.aside()
    move_in(e)
    paint_figures(e, ground)
    if not (scene.indoors or backdrop):
        paint_weather(air)
    if not backdrop:
        e.canvas.brush()
    return e.canvas.finish()


def _scenery(scene: Scene, key: str, columns: int, rows: int) -> tuple[Image.Image, Points]:
    """The place with nobody in it, and the line on which figures stand."""
    rng = random.Random(f"{key}\n{scene.time}\n{scene.weather}".encode(errors="replace"))
    e = _compose(scene, rng, key, Canvas(columns, rows, rng.getrandbits(64)))
    ground = np.full_like(e.xs, LEVEL + 0.01)
    if scene.place and scene.indoors:
        view = _view_from_window(scene, rng, key, rows) if scene.place.window else None
        e = replace(e, palette=e.palette.indoors(scene.time in ("dusk", "night")))
        paint_set(_lasting(e, key, "set"), scene.place, view)
    else:
        _paint_distance(e, key)
        if scene.place:
            paint_set(_lasting(e, key, "set"), scene.place)
        if not (scene.place and scene.place.floor):
            ground = paint_stage(_lasting(e, key, "stage"))
        paint_frame(_lasting(e, key, "frame"))
        hang_lanterns(_lasting(e, key, "lanterns"))
    return e.canvas.picture(), ground


# A story stays in a place for many pictures, and the place is most of the work.
_known_scenery = lru_cache(maxsize=4)(_scenery)


def _lasting(easel: Easel, key: str, part: str) -> Easel:
    return replace(easel, rng=random.Random(f"{key}\n{part}".encode(errors="replace")))


def _paint_distance(easel: Easel, key: str) -> None:
    paint_sky(_lasting(easel, key, "sky") if easel.scene.terrain == "space" else easel)
    paint_lightning(easel)
    paint_terrain(_lasting(easel, key, "land"))
    fly(easel)
    paint_air(easel)


def _view_from_window(scene: Scene, rng: random.Random, key: str, rows: int) -> Image.Image:
    outside = replace(scene, place=None)
    side = max(rows * 2 // 5, 32)
    easel = _compose(outside, rng, key, Canvas(side * 5 // 4, side, rng.getrandbits(64)))
    _paint_distance(easel, key)
    paint_weather(easel)
    return easel.canvas.picture().crop((0, 0, easel.canvas.columns, side * 4 // 5))


def _view(scene: Scene, rng: random.Random) -> str:
    named = {*scene.landmarks}
    if scene.terrain == "city" and not scene.place:
        if scene.aloft:
            return "roof"
        if named & {"bridge", "train"}:
            return "quay"
        return rng.choice(["quay", "street"]) if "lamp" not in named else "street"
    if scene.terrain == "space" and not (scene.body or scene.place):
        unmanned = not (scene.key or scene.figures or scene.things) and named <= {"starship"}
        return rng.choice(["plain", "shore"] + (["orbit", "orbit"] if unmanned else []))
    return ""


def _compose(scene: Scene, rng: random.Random, key: str, canvas: Canvas) -> Easel:
    fixed = random.Random(key.encode(errors="replace"))
    side = fixed.choice([-1, 1])
    horizon = fixed.uniform(0.5, 0.6)
    site = canvas.width * (0.5 + side * fixed.uniform(0.17, 0.25))
    stage = canvas.width * (0.5 - side * fixed.uniform(0.13, 0.2))
    if scene.place or scene.backdrop:
        stage = canvas.width / 2
    low = scene.time in ("dawn", "sunset") and scene.terrain != "space"
    across, up = fixed.uniform(-0.04, 0.2), fixed.random()
    sun = (canvas.width * (0.5 - side * across), horizon - 0.1 - up / 10 if low else 0.14 + up / 8)
    canvas.light = sun
    view = _view(scene, fixed)
    return Easel(canvas, scene, choose_palette(scene, fixed), rng, horizon, site, stage, sun, view)
