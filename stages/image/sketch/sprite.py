"""A small drawing in flat colours, and how it is lit and put on the canvas."""

from dataclasses import dataclass

from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import FLAME, WARM, mix
from stages.image.sketch.shapes import drawing, place


@dataclass(frozen=True)
class Sprite:
    height: float
    layers: str
    """A line a layer, back to front: a paint, then outlines facing right (see `drawing`).

    The paint is a colour, or `shade` for a shadow, or `light` for something that shines. A line
    that starts with "+" goes on with the last paint.
    """


def stamp(
    e: Easel,
    sprite: Sprite,
    x: float,
    y: float,
    scale: float = 1,
    facing: int = 1,
    *,
    haze: float = 0,
    tilt: float = 0,
) -> None:
    p, size = e.palette, sprite.height * scale
    for line in sprite.layers.replace("\n    +", ";").strip().splitlines():
        paint, outlines = line.split(maxsplit=1)
        shape = place(drawing(outlines), x, y, size, facing, tilt)
        if paint == "shade":
            e.canvas.fill(shape, mix(p.ink, p.middle, 0.4), 0.33 * (1 - haze))
        elif paint == "light":
            for outline in shape:
                low, high = outline.min(axis=0), outline.max(axis=0)
                middle, radius = (low + high) / 2, float((high - low).max()) * 1.5
                e.canvas.glow(middle[0], middle[1], radius, WARM, 0.42 - 0.4 * p.daylight)
            e.canvas.fill(shape, mix(FLAME, WARM, 0.3), to=WARM)
        else:
            colour = mix(p.lit(paint), p.far, haze)
            foot = mix(colour, p.middle, 0.25)
            e.canvas.fill(shape, colour, to=foot, span=(y - size, y), rim=mix(colour, e.rim, 0.6))
