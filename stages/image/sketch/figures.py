"""Puts a figure together from its parts."""

import random

from stages.image.sketch.actors import Actor
from stages.image.sketch.tables import Creature, table
from stages.image.sketch.vectors import Drawing, Pen, dyed, moved, shaded, turned, twemoji

# Legs, far arm and near arm.
_POSES = {
    "stand": ("stand", "rest", "rest"),
    "talk": ("stand", "out", "rest"),
    "hold": ("stand", "hold", "hold"),
    "point": ("stand", "point", "hip"),
    "think": ("stand", "chin", "hold"),
    "shrug": ("stand", "out", "out"),
    "wait": ("stand", "hip", "hip"),
    "wave": ("stand", "up", "rest"),
    "cheer": ("walk", "up", "up"),
    "walk": ("walk", "hold", "rest"),
    "sit": ("sit", "hold", "hold"),
}
_LEANS = {"glad": 7, "sad": -9, "asleep": -14, "amazed": 5, "think": 8, "shrug": -6, "talk": 3}
"""How far back a head is thrown, in degrees."""
_SIGNS = {"glad": "✨", "sad": "💧", "cross": "💢", "amazed": "❗", "asleep": "💤"}
_REARS = {"cheer": 14, "wave": 8, "walk": -5, "talk": 4}
_GIRTH = {"": 1.08, "slim": 0.92, "stout": 1.42}
_SIZES = {"": 1, "small": 0.68, "huge": 1.5}
_ROBOTS = (("box", "tin"), ("dome", "barrel"), ("can", "cone"))
_SLEEVES = {"whites": "f6f6f2", "armour": "c4ccd8", "spacesuit": "f4f4f8"}


def is_biped(actor: Actor) -> bool:
    return not actor.picture and actor.upright


def height(actor: Actor) -> float:
    """As a share of a grown person's."""
    traits = actor.traits
    if actor.creature:
        tall = actor.creature.tall
        tall = min(max(tall + 26, 62), 104) if actor.upright else tall
        return tall / 100 * (0.85 if traits.get("size") == "small" else 1)
    young = 0.76 if traits.get("age") == "child" else 0.86 if actor.kind == "robot" else 1
    return young * _SIZES[traits.get("size", "")]


def draw_figure(actor: Actor, pose: str, face: str, airless: bool = False) -> Drawing:
    if actor.creature and not actor.upright:
        return _animal(actor, actor.creature, pose, face)
    return _biped(actor, pose, face, airless)


def _parts(pen: Pen, *names: str) -> str:
    """A trait that the figure lacks names no part."""
    return "".join(pen.draw(table("people")["parts"].get(name, "")) for name in names)


def _animal(actor: Actor, creature: Creature, pose: str, face: str) -> Drawing:
    traits = actor.traits
    pen = Pen({**traits, "eyes": "2a2030"}, random.Random(0))
    markup = moved(twemoji(creature.art), 0, 0, -1) if creature.art else pen.draw(creature.layers)
    if creature.eyes:
        markup += moved(_parts(pen, f"face {face}"), *map(float, creature.eyes.split(",")))
    # `tall` is its height, however long it is.
    markup = moved(markup, 0, 0, 100 / Drawing(markup).bounds[3])
    body = Drawing(markup)
    if traits["fur"]:
        markup = dyed(markup, traits["fur"])
    if (hat := traits.get("hat", "")) not in ("", "scarf", "helm", "bubble") and creature.head:
        left, _, right, _ = body.bounds
        x, size = left + (right - left) * creature.head, min(1.3, 48 / creature.tall + 0.25)
        markup += moved(_parts(pen, f"hat {hat}"), x, body.top_at(x) - 13 * size, size)
    # It has no arms to pose and perhaps no face to pull, so its whole body acts.
    left, _, right, top = body.bounds
    if rear := _REARS.get(pose):
        markup = turned(markup, rear, (left if rear > 0 else right) * 0.8, 0)
    if sign := _SIGNS.get(face):
        markup += moved(twemoji(sign), right, top - 4, min(12 / creature.tall, 0.34))
    return Drawing(markup)


def _biped(actor: Actor, pose: str, face: str, airless: bool) -> Drawing:
    traits = dict(actor.traits)
    head, legs, far, near = "person", *_POSES[pose]
    if actor.kind == "robot":
        head, outfit = _ROBOTS[int(traits["model"])]
        traits |= {"outfit": outfit, "skin": "68748c", "trousers": "68748c", "sleeve": "98a4b8"}
    elif airless and "legs" not in traits and not actor.creature:
        traits |= {"outfit": "spacesuit", "hat": "bubble"}
    if actor.creature:
        fur = traits["skin"] = traits["fur"] or actor.creature.skin
        traits["shoes"] = shaded(fur, -0.25)
        traits["hair"] = shaded(fur, 0.7)
        if traits["outfit"] == "fur":
            traits |= {"sleeve": fur, "trousers": fur}
        if airless:
            traits["hat"] = "bubble"
    outfit, hat = traits["outfit"], traits.get("hat", "")
    suited = _SLEEVES.get(outfit, traits["coat"])
    paints = {"sleeve": suited, "shoes": "3c2c34", "eyes": "2a2030", "blush": "f08878"} | traits
    paints["legs"] = suited if outfit in ("armour", "spacesuit") else traits["trousers"]
    paints["blush"] = bytes(
        (3 * own + red) // 4
        for own, red in zip(bytes.fromhex(traits["skin"]), b"\xf0\x48\x58", strict=True)
    ).hex()
    pen = Pen(paints, random.Random(0))

    body = _parts(pen, f"wings {traits.get('wings')}", f"far {far}")
    if actor.creature:
        body = _parts(pen, f"tail {actor.creature.tail}") + body
    body += _parts(pen, f"legs {traits.get('legs', legs)}", f"outfit {outfit}")
    body += _parts(pen, *(f"{key} {traits.get(key)}" for key in ("neck", "bag")), f"near {near}")
    if far == "chin":
        body += _parts(pen, "far chin")
    behind = ""
    if actor.creature:
        under, _, over = table("heads")[actor.creature.face].partition("FACE\n")
        front = pen.draw(under) + _parts(pen, f"beard {traits.get('beard')}", f"face {face}")
        front += pen.draw(over)
        front += _parts(pen, f"glasses {traits.get('glasses')}")
    elif actor.kind == "robot":
        front = _parts(pen, f"head {head}", f"face {face}")
    else:
        style = traits["style"] if hat not in ("scarf", "helm", "bubble") else "short"
        behind = _parts(pen, f"behind {style}")
        front = _parts(pen, "head person", f"beard {traits.get('beard')}", f"face {face}")
        front += _parts(pen, f"brows {face}", f"mark {traits.get('mark')}")
        if face in ("calm", "talk", "sad"):
            front += _parts(pen, f"lashes {traits.get('sex')}")
        front += _parts(pen, f"hair {'fringe' if behind else style}")
        front += _parts(pen, f"glasses {traits.get('glasses')}")
    front += _parts(pen, f"hat {hat}")

    # The small have large heads.
    big = 1.65 if actor.creature else 1.5 if height(actor) < 0.8 else 1.2
    stature = (100 - 26 * big) / 72
    drop = -32 * stature if legs == "sit" and "legs" not in traits else 0
    at = (1, drop + 72 * stature + 11.5 * big, big)
    girth = _GIRTH[traits["build"]] * (1.15 if actor.creature else 1)
    lean = _LEANS.get(face) or _LEANS.get(pose, 0)
    behind, front = (moved(turned(part, lean, 0, -12), *at) for part in (behind, front))
    return Drawing(behind + moved(body, 0, drop, girth, stature) + front)
