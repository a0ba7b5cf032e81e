"""Builds a room, or a furnished place in the open, from `places.yaml` and `furniture.yaml`."""

import numpy as np
from PIL import Image, ImageOps

from stages.image.sketch.canvas import planes_of
from stages.image.sketch.easel import LEVEL, Easel
from stages.image.sketch.palette import WARM
from stages.image.sketch.shapes import box, drawing, place
from stages.image.sketch.tables import Place, table
from stages.image.sketch.vectors import COLOURS, Pen, moved, path_of, render, shaded

_SKIRTING = 0.7
"""Where the wall meets the floor."""
_WOODS = ("946444", "a87448", "80543c", "b08458")


def _surface(pen: Pen, finish: str, half: float, reach: float) -> str:
    """A wall that goes `reach` up from the skirting, or a floor that goes as far down."""
    pattern, *colours = finish.split()
    wide, tall, layers = table("furniture")["patterns"][pattern]
    base = pen.rng.choice(colours)
    tile = Pen({"base": base}, pen.rng).draw(layers)
    # Copies of the tile are drawn in a tenth of the time that an SVG pattern takes.
    row = "".join(moved(tile, x, 0) for x in np.arange(-half, half, float(wide)).tolist())
    rows = (moved(row, 0, y) for y in range(0, abs(int(reach)), int(tall)))
    ground = pen.draw(f"{base} # {-half},{abs(reach)} {half},-0.2")
    return moved(f'{ground}<g fill-opacity="0.7">{"".join(rows)}</g>', 0, 0, 1, np.sign(reach))


def _window(e: Easel, pen: Pen, kind: str, x: float, wall: str, view: Image.Image) -> str:
    """Paint the view, and return the wall with an opening for it."""
    pane, layers = table("furniture")["windows"][kind]
    seen = place(drawing(pane), e.width / 2 + x / 100 * e.facing, _SKIRTING, 1)[0] * e.canvas.rows
    (left, top), (right, bottom) = seen.min(axis=0) - 2, seen.max(axis=0) + 2
    fitted = ImageOps.fit(view, (round(right - left), round(bottom - top)), centering=(0.5, 0.2))
    e.canvas.cover(fitted, round(left), round(top))
    around = f"M-999,-9 V99 H999 V-9 Z {path_of(pane)}"
    opening = f'<path d="{around}" clip-rule="evenodd" transform="translate({x})"/>'
    frame = f'<path d="{path_of(pane)}" fill="none" stroke="#f4e8d4" stroke-width="2"/>'
    pierced = f'<clipPath id="wall">{opening}</clipPath><g clip-path="url(#wall)">{wall}</g>'
    return pierced + moved(frame + pen.draw(layers), x, 0)


def _pieces(site: Place, spread: float) -> list[tuple[str, float, float]]:
    entries = (entry.split() for entry in site.pieces.split(";"))
    return [(name, float(x) * spread, float(*scale or ["1"])) for name, x, *scale in entries]


def paint_set(e: Easel, site: Place, view: Image.Image | None = None) -> None:
    """`view` is what the window looks out on."""
    furniture, canvas, p = table("furniture"), e.canvas, e.palette
    cloth = shaded(e.rng.choice(COLOURS), 0.12)
    pen = Pen({"wood": e.rng.choice(_WOODS), "cloth": cloth}, e.rng, site.wares.split())
    half, spread = e.width * 50, min(max(e.width / 1.78, 0.72), 1.3)
    base, middle = _SKIRTING if site.floor else LEVEL - 0.01, e.width / 2
    markup = ""
    if site.wall:
        markup = _surface(pen, site.wall, half, 72)
        markup += pen.draw(f"shade # {-half},14 {half},0\nwood- # {-half},2.4 {half},0")
    if site.window and view:
        kind, across = site.window.split()
        markup = _window(e, pen, kind, float(across) * spread, markup, view)
    if site.floor:
        markup += _surface(pen, site.floor, half, -32)
    pieces = _pieces(site, spread)
    for name, x, scale in pieces:
        # A room may be mirrored, but its writing may not.
        scale *= e.facing if name in furniture["lettered"] else 1
        markup += moved(pen.draw(furniture["pieces"][name]), x, 0, scale)
    bounds = (-half, (base - 1) * 100, half, base * 100)
    rgba = planes_of(render(moved(markup, 0, 0, e.facing), bounds, canvas.columns, canvas.rows))
    rgba[:3] = p.toned(rgba[:3], p.daylight)
    canvas.lay(rgba)

    if site.floor:
        near = np.clip((canvas.ys - base) / (1 - base), 0, 1)[round(base * canvas.rows) :]
        dusk = np.broadcast_to(near**1.5 * np.float32(0.6), (len(near), canvas.columns))
        canvas.blend(dusk.astype(np.float32), p.ink, 0, round(base * canvas.rows))
    if site.wall:
        canvas.fill(box(0, 0, e.width, 0.3), p.ink, 0.3, fade=True)
    for name, x, _ in pieces:
        if name in furniture["glows"]:
            up, radius = np.array(furniture["glows"][name], float) / 100
            canvas.glow(
                middle + x / 100 * e.facing, base - up, radius, WARM, 0.4 - 0.3 * p.daylight
            )
