"""Builds a room, or a furnished place in the open, from `places.yaml` and `furniture.yaml`."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from stages.backend import Floats
from stages.image.sketch.canvas import planes_of
from stages.image.sketch.easel import LEVEL, Easel
from stages.image.sketch.ink import inked, shadow_of
from stages.image.sketch.palette import FLAME, WARM, mix, rgb
from stages.image.sketch.shapes import box, drawing, place, polygon
from stages.image.sketch.tables import Place, table
from stages.image.sketch.vectors import COLOURS, Pen, moved, path_of, render, shaded

_SKIRTING = 0.7
"""Where the wall meets the floor."""
_ROOFS = ("a85848", "b86c48", "68708c")
_WOODS = ("946444", "a87448", "80543c", "b08458")


def _code(colour: Floats) -> str:
    return (np.clip(colour, 0, 1) * 255).astype(np.uint8).tobytes().hex()


def _lit(e: Easel) -> float:
    """How much of its own colour a built place keeps."""
    return 0.45 + 0.55 * e.palette.daylight


def _receding(sheet: Image.Image, columns: int, rows: int) -> Image.Image:
    """A floor in perspective: its pattern grows towards the viewer."""
    far, growth = 1.4, 0.9 / max(rows, 1)
    mapping = (far, growth * columns * far / 2, 0, 0, 2.8, 0, 0, growth)
    kind, smooth = Image.Transform.PERSPECTIVE, Image.Resampling.BILINEAR
    return sheet.transform((columns, rows), kind, mapping, smooth)


def _surface(e: Easel, pen: Pen, finish: str, top: float, bottom: float) -> str:
    """Cover a band of the picture with a wall or a floor, and return its colour."""
    pattern, *colours = finish.split()
    across, up, layers = table("furniture")["patterns"][pattern]
    wide, tall, canvas = float(across), float(up), e.canvas
    base = pen.rng.choice(colours)
    base = pen.paints.get(base, base)
    motif = Pen({"base": base}, pen.rng).draw(layers)
    # A motif may reach into the next tile.
    motifs = "".join(moved(motif, x, y) for x in (0, wide) for y in (0, tall))
    ground = pen.draw(f"{base} # -1,{tall + 1} {wide + 1},-1")
    shape = (max(round(side * canvas.rows / 100), 1) for side in (wide, tall))
    tile = render(f'{ground}<g fill-opacity="0.7">{motifs}</g>', (0, 0, wide, tall), *shape)
    band = canvas.planes[:, round(top * canvas.rows) : round(bottom * canvas.rows)]
    rows, columns = band.shape[1:]
    reach = 2 if top else 1
    copies = (reach * rows // tile.height + 1, reach * columns // tile.width + 1)
    sheet = Image.fromarray(np.tile(np.asarray(tile.convert("RGB")), (*copies, 1)))
    sheet = _receding(sheet, columns, rows) if top else sheet.crop((0, 0, columns, rows))
    band[:] = e.palette.toned(planes_of(sheet), _lit(e))
    return base


def _window(e: Easel, pen: Pen, kind: str, x: float, view: Image.Image) -> str:
    """Paint the view and the light that it lets in, and return the frame."""
    pane, layers = table("furniture")["windows"][kind]
    seen = place(drawing(pane), e.width / 2 + x / 100 * e.facing, _SKIRTING, 1)[0]
    corner = (seen.min(axis=0) * e.canvas.rows).astype(int) - 1
    wide, tall = (np.ptp(seen, axis=0) * e.canvas.rows).astype(int) + 3
    fitted = ImageOps.fit(view, (wide, tall), centering=(0.5, 0.2))
    glass = Image.new("L", fitted.size)
    ImageDraw.Draw(glass).polygon((seen * e.canvas.rows - corner).ravel().tolist(), fill=255)
    fitted.putalpha(glass)
    e.canvas.lay(planes_of(fitted), *corner)
    if not e.dark:
        left, right, near = seen[:, 0].min(), seen[:, 0].max(), _SKIRTING + 0.02
        lean = 0.16 * e.facing
        patch = polygon(
            (left, near), (right, near), (right + lean + 0.1, 1), (left + lean - 0.1, 1)
        )
        e.canvas.fill(patch, FLAME, 0.3, fade=True)
    frame = f'<path d="{path_of(pane)}" fill="none" stroke="#f4e8d4" stroke-width="2"/>'
    return moved(frame + pen.draw(layers), x, 0)


def _pieces(listed: str, spread: float) -> list[tuple[str, float, float]]:
    entries = (entry.split() for entry in listed.split(";") if entry)
    return [(name, float(x) * spread, float(*scale or ["1"])) for name, x, *scale in entries]


def paint_set(e: Easel, site: Place, view: Image.Image | None = None) -> None:
    """`view` is what the window looks out on."""
    furniture, canvas, p = table("furniture"), e.canvas, e.palette
    cloth = shaded(e.rng.choice(COLOURS), 0.12)
    paints = {"wood": e.rng.choice(_WOODS), "cloth": cloth}
    paints |= {"soil": _code(p.ground), "leaf": _code(p.leaves)}
    paints["water"] = _code(
        mix(rgb("88c8f0" if e.scene.season == "winter" else "54a8d8"), p.sky, 0.25)
    )
    if e.scene.region == "space" and not site.wall and site.floor:
        site = replace(site, floor="sand soil")
    paints["roof"] = e.rng.choice(_ROOFS)
    paints["pane"] = "ffdc80" if e.dark else "a8d4ec"
    pen = Pen(paints, e.rng, site.wares.split(), e.scene.region)
    half, spread = e.width * 50, min(max(e.width / 1.78, 0.72), 1.3)
    base, middle = _SKIRTING if site.floor else LEVEL - 0.01, e.width / 2
    markup = ""
    if site.floor:
        paints["floor"] = _surface(e, pen, site.floor, base, 1)
    if site.wall:
        _surface(e, pen, site.wall, 0, base)
        # A wall is darker under the ceiling, and the floor where it meets the wall.
        canvas.fill(box(0, 0, e.width, 0.3), p.middle, 0.18, fade=True)
        canvas.fill(box(0, base, e.width, base + 0.05), p.ink, 0.3, fade=True)
        foot = furniture["feet"].get(site.wall.split()[0], "skirting")
        length = pen.piece(foot)
        markup = "".join(moved(length, x, 0) for x in np.arange(-half, half + 48, 48).tolist())
    if site.window and view:
        kind, across = site.window.split()
        markup += _window(e, pen, kind, float(across) * spread, view)
    pieces = _pieces(site.pieces, spread)
    for name, x, scale in pieces:
        # A room may be mirrored, but its writing may not.
        scale *= e.facing if name in furniture["lettered"] else 1
        markup += moved(pen.piece(name), x, 0, scale)
    near = furniture["near"]["indoors" if site.wall else "outdoors"]
    snowed_in = e.scene.season == "winter" and not site.wall
    nearest = "" if snowed_in else near.get(site.floor.partition(" ")[0], "")
    for name, x, scale in _pieces(nearest, half / 89):
        markup += moved(pen.piece(name), x, (base - 1) * 100, scale)
    bounds = (-half, (base - 1) * 100, half, base * 100)
    drawn = render(moved(markup, 0, 0, e.facing), bounds, canvas.columns, canvas.rows)
    if site.floor:
        # In the open, only the ground takes a shadow.
        top, drop = 0 if site.wall else round(base * canvas.rows), max(canvas.rows // 80, 1)
        cast = np.asarray(shadow_of(drawn, drop))[top:-drop]
        canvas.blend(cast * np.float32(0.3 / 255), p.ink, 0, top + drop)
    rgba = planes_of(inked(drawn, canvas.rows / 400, 0.42))
    rgba[:3] = p.toned(rgba[:3], _lit(e))
    canvas.lay(rgba)

    if site.floor:
        down = np.clip((canvas.ys - base) / (1 - base), 0, 1)[round(base * canvas.rows) :]
        canvas.blend((down**1.5 * 0.18).astype(np.float32), p.ink, 0, round(base * canvas.rows))
    for name, x, _ in pieces:
        if name in furniture["glows"]:
            up, radius = np.array(furniture["glows"][name], float) / 100
            canvas.glow(
                middle + x / 100 * e.facing, base - up, radius, WARM, 0.4 - 0.3 * p.daylight
            )
