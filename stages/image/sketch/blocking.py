"""Decides where the figures and things stand, and puts them there."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from stages.image.artwork import read_artwork
from stages.image.sketch.actors import Actor
from stages.image.sketch.cutouts import paste
from stages.image.sketch.easel import LEVEL, Easel
from stages.image.sketch.figures import draw_figure, height, is_biped
from stages.image.sketch.palette import FLAME, WHITE
from stages.image.sketch.shapes import Points, disc
from stages.image.sketch.tables import Thing
from stages.image.sketch.vectors import Drawing, Pen, drawing_of, dyed, moved

log = logging.getLogger(__name__)

# A grown person's height in the open and in a built place, and how far the camera moves in.
_FRAMINGS = {
    "wide": (0.36, 0.45, 1.0),
    "medium": (0.52, 0.62, 1.12),
    "close": (1.2, 1.2, 1.22),
    "insert": (0.48, 0.5, 1.16),
}
_SPEAKING = ("talk", "talk", "point", "shrug")
_LISTENING = ("stand", "stand", "wait", "think")
_GAP = 0.2
_HEADROOM = 0.7
_STAND = "7c543c - 5 -22,2 -16,36; - 5 22,2 16,36\na87850 [ -34,42 34,34 3"


@dataclass(frozen=True)
class Mark:
    """A figure or thing and its spot. Until `arrange` is done, lengths are in grown persons."""

    art: Drawing | Image.Image
    size: float
    actor: Actor | None = None
    x: float = 0
    facing: int = 1
    drop: float = 0
    """How far below the others' ground it stands, so that a close shot leaves its feet out."""
    seated: bool = False

    @property
    def extent(self) -> tuple[float, float, float]:
        """How far it reaches to the left, to the right and up."""
        if isinstance(self.art, Drawing):
            left, _, right, top = (edge * self.size / 100 for edge in self.art.bounds)
            return (-left, right, top) if self.facing > 0 else (right, -left, top)
        half = self.size * self.art.width / self.art.height / 2
        return half, half, self.size


def artwork(path: Path | None) -> Image.Image | None:
    """`None` has the painter draw its own: a file that went missing must not stop the pictures."""
    try:
        return read_artwork(path) if path else None
    except ValueError as error:
        log.warning("%s; the sketch painter draws its own instead", error)
        return None


def _drawn(thing: Thing) -> str:
    markup = drawing_of(thing.art)
    return dyed(markup, thing.colour) if thing.colour else markup


def _figure(e: Easel, actor: Actor, leads: bool, held: str) -> Mark:
    scene = e.scene
    if picture := artwork(actor.picture):
        return Mark(
            picture, min(max(height(actor), 0.7), 1.3 * picture.height / picture.width), actor
        )
    shared = scene.pose in ("walk", "sit", "cheer")
    idle = e.rng.choice(_SPEAKING if actor.speaks else _LISTENING)
    pose = actor.pose or (scene.pose if leads or shared else "") or idle
    face = actor.face or (scene.face if leads or scene.face in ("glad", "asleep", "amazed") else "")
    airless = scene.terrain in ("space", "underwater") and not scene.indoors
    pose = "hold" if held and pose not in ("sit", "walk") else pose
    art = draw_figure(actor, pose, face or ("talk" if actor.speaks else "calm"), airless)
    if held:
        up = (9 if pose == "sit" else 36) if height(actor) < 0.8 else 14 if pose == "sit" else 43
        art = Drawing(art.markup + moved(held, 31, up, 0.25 / max(height(actor), 0.7)))
    return Mark(art, height(actor), actor, seated=pose == "sit")


def _marks(e: Easel) -> list[Mark]:
    """From back to front of the group, whose members face each other across the things."""
    scene = e.scene
    things, held = list(scene.things), ""
    actors = sorted(scene.figures, key=lambda actor: not actor.speaks)
    holder = next((one for one in actors if is_biped(one)), None)
    if things and holder and things[0].tall < 30 and scene.framing != "insert":
        held = _drawn(things.pop(0))
    if scene.framing == "close" and actors:
        things = things[: not held]
    # Two who talk must not change sides with every line.
    standing = sorted(actors, key=lambda actor: sorted(actor.traits.items()))
    figures = [_figure(e, one, one is actors[0], held * (one is holder)) for one in standing]
    props = [Mark(Drawing(_drawn(thing)), thing.tall / 100) for thing in things]
    if props and (scene.framing == "insert" or not figures):
        if scene.indoors and things[0].tall < 30:
            stand = Pen({}, e.rng).draw(_STAND)
            props[0] = Mark(Drawing(stand + moved(_drawn(things[0]), 0, 42, 0.62)), 0.9)
        else:
            large = 0.62 if scene.framing == "insert" else 0.4
            props[0] = replace(props[0], size=max(props[0].size, large))
    together = scene.pose == "walk" and not any(actor.speaks for actor in actors)
    half = len(figures) if together else max(len(figures) // 2, 1)
    opposite = [replace(mark, facing=-1) for mark in figures[half:]]
    return [*reversed(figures[:half]), *props[:1], *opposite, *props[1:]]


def _spare(mark: Mark) -> float:
    """How much of it may go behind the captions."""
    legs = mark.actor and (mark.actor.upright or mark.actor.picture)
    return mark.size * 0.42 if legs and not mark.seated else 0


def arrange(e: Easel) -> list[Mark]:
    """Side by side on the level ground, and smaller if they would not fit."""
    scene = e.scene
    marks = _marks(e)
    swimming = [m for m in marks if scene.watery and m.actor and m.actor.moves == "swims"]
    marks = [mark for mark in marks if not any(mark is other for other in swimming)]
    outside, inside, zoom = _FRAMINGS[scene.framing]
    built = bool(scene.place or scene.backdrop)
    ahead = 0.38 * e.width if built else (0.36 if scene.watery else 0.55) * zoom
    behind = min(e.stage, e.width - e.stage) * (0.76 if built else 0.8)
    ahead = min(ahead, e.width * 0.45)
    drop = min(map(_spare, marks), default=0) if scene.framing == "close" else 0
    if drop:
        ahead = min(e.stage, e.width - e.stage) * 0.85 if built else e.width * 0.42
    tallest = max((mark.extent[2] for mark in (*marks, *swimming)), default=1)
    long = sum(sum(mark.extent[:2]) + _GAP for mark in marks) or 1
    # A cast of small animals is seen from closer by.
    largest = max((mark.size for mark in (*marks, *swimming)), default=1)
    unit = (inside if built else outside) / min(max(largest, 0.62), 1) ** 0.55
    unit = min(unit, _HEADROOM / (tallest - drop), (ahead + behind) / long)
    placed, at = [], min(max(-long * unit / 2, -behind), ahead - long * unit)
    for mark in marks:
        before, after, _ = (reach * unit for reach in mark.extent)
        at += before + _GAP * unit / 2
        x = e.stage + at * e.facing
        facing = mark.facing * e.facing
        placed.append(replace(mark, size=mark.size * unit, x=x, facing=facing, drop=drop * unit))
        at += after + _GAP * unit / 2
    room = e.width - behind / 0.8 - ahead - 0.2
    for index, mark in enumerate(swimming):
        size = min(mark.size * unit, room / len(swimming) * mark.size / sum(mark.extent[:2]))
        x = e.stage + (ahead + 0.16 + room * (index + 0.5) / len(swimming)) * e.facing
        placed.append(replace(mark, size=max(size, 0.05), x=x, facing=-e.facing))
    return placed


def move_in(e: Easel) -> None:
    """Bring what is painted so far as close as the framing asks."""
    scene = e.scene
    if (zoom := _FRAMINGS[scene.framing][2]) > 1:
        # On a level floor the camera can also move sideways, so no two pictures are quite alike.
        level = scene.backdrop or (scene.place and scene.place.floor)
        x = e.width * e.rng.uniform(0.2, 0.8) if level else e.stage
        e.canvas.zoom(x, LEVEL, zoom, {"insert": 3, "close": 2}.get(scene.framing, 1))


def _light(e: Easel, marks: list[Mark]) -> None:
    """A pool of light lifts a figure off busy shelves."""
    for mark in marks:
        left, right, tall = mark.extent
        half = min((left + right) / 2, 0.16)
        y = LEVEL + mark.drop - tall * 0.6
        e.canvas.glow(mark.x + (right - left) / 2, y, half, FLAME, 0.2, tall / half / 3)


def paint_figures(e: Easel, ground: Points) -> None:
    scene, canvas, p = e.scene, e.canvas, e.palette
    zoom = _FRAMINGS[scene.framing][2]
    marks = arrange(e)
    if scene.indoors and not scene.backdrop:
        _light(e, marks)
    for mark in marks:
        left, right, tall = mark.extent
        middle, half = mark.x + (right - left) / 2, (left + right) / 2
        y = LEVEL + (e.height_at(ground, e.stage + (mark.x - e.stage) / zoom) - LEVEL) * zoom
        y, moves = min(y + 0.01, 0.8) + mark.drop, mark.actor.moves if mark.actor else ""
        if moves == "swims" and scene.watery:
            paste(e, mark.art, mark.x, LEVEL, mark.size, mark.facing, sunk=0.2)
            canvas.fill(disc(middle, LEVEL, half * 1.1, 0.007), p.snow, 0.6)
            continue
        spotlit = not mark.actor and scene.framing == "insert"
        if spotlit:
            canvas.glow(middle, y - tall * 0.6, tall * 0.6, p.light, 0.4)
        canvas.fill(disc(middle, y - 0.002, half * 0.85, 0.004 + half * 0.07), p.ink, 0.3)
        y -= min(0.16, max(_HEADROOM - tall, 0)) if moves else 0
        if moves == "swims" and (scene.terrain != "underwater" or scene.indoors):
            # Out of water, a swimmer brings a bubble of its own.
            bubble = (middle, y - tall / 2, half * 1.2 + 0.01, max(half, tall * 0.6) * 1.1 + 0.01)
            canvas.fill(disc(*bubble), p.lit("a8e0f8"), 0.6, rim=WHITE)
        facing = mark.facing if mark.actor else 1
        paste(e, mark.art, mark.x, y, mark.size, facing, daylight=0.95 if spotlit else None)
