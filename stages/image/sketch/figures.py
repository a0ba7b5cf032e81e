"""Puts a figure together from its parts."""

import random

from stages.image.sketch.actors import Actor
from stages.image.sketch.tables import Creature, table
from stages.image.sketch.vectors import (
    Drawing,
    Pen,
    bright_eyed,
    drawing_of,
    dyed,
    main_colour,
    moved,
    shaded,
    turned,
    twemoji,
)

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
_AGES = {"child": 0.76, "teen": 0.9, "old": 0.96}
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
    young = 0.86 if actor.kind == "robot" else _AGES.get(traits.get("age", ""), 1)
    return young * _SIZES[traits.get("size", "")]


def draw_figure(actor: Actor, pose: str, face: str, airless: bool = False) -> Drawing:
    if actor.creature and not actor.upright:
        return _animal(actor, actor.creature, pose, face)
    return _biped(actor, pose, face, airless)


def _parts(pen: Pen, *names: str) -> str:
    """A trait that the figure lacks names no part."""
    return "".join(pen.draw(table("people")["parts"].get(name, "")) for name in names)


def _come_alive(creature: Creature, pen: Pen, face: str) -> str:
    """A thing gets legs, and a face on its broadest part."""
    thing = drawing_of(creature.thing)
    x, y, room = Drawing(thing).heart
    size = min(max(room / 9, 1.5), 2.6)
    if colour := pen.paints["fur"]:
        thing = dyed(thing, colour)
    # The face needs a plain ground, and one that is lighter than its eyes.
    ground = pen.draw(f"{shaded(main_colour(thing), 0.35)} o 5,-3,10,9")
    features = ground + _parts(pen, f"face {face}", f"glasses {pen.paints.get('glasses')}")
    thing += moved(features, x - 5 * size, y + 3 * size, size)
    legs = moved(_parts(pen, "limbs thing"), x, 0, 1, (y + 16) / 34)
    return thing if creature.moves else legs + moved(thing, 0, 16)


def _animal(actor: Actor, creature: Creature, pose: str, face: str) -> Drawing:
    traits = actor.traits
    pen = Pen({**traits, "eyes": "2a2030"}, random.Random(0))
    if creature.thing:
        markup = _come_alive(creature, pen, face)
    else:
        art = creature.art
        markup = moved(bright_eyed(twemoji(art)), 0, 0, -1) if art else pen.draw(creature.layers)
    if creature.eyes:
        features = _parts(pen, f"face {face}", f"glasses {traits.get('glasses')}")
        markup += moved(features, *map(float, creature.eyes.split(",")))
    # `tall` is its height, however long it is.
    markup = moved(markup, 0, 0, 100 / Drawing(markup).bounds[3])
    body = Drawing(markup)
    if traits["fur"] and not creature.thing:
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


def _tinged(skin: str, colour: str) -> str:
    levels = zip(bytes.fromhex(skin), bytes.fromhex(colour), strict=True)
    return bytes((3 * own + other) // 4 for own, other in levels).hex()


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
    suited = _SLEEVES.get(outfit, shaded(traits["coat"], -0.2 * (outfit == "jacket")))
    paints = {"sleeve": suited, "shoes": "54383c", "eyes": "2a2030"} | traits
    paints["legs"] = suited if outfit in ("armour", "spacesuit") else traits["trousers"]
    paints["blush"] = _tinged(traits["skin"], "f04858")
    paints["tan"] = _tinged(traits["skin"], "802010")
    if outfit in ("dress", "jersey") and not actor.creature:
        paints["legs"] = traits["skin"]
    pen = Pen(paints, random.Random(0))

    body = _parts(pen, f"wings {traits.get('wings')}", f"far {far}")
    if actor.creature:
        body = _parts(pen, f"tail {actor.creature.tail}") + body
    body += _parts(pen, f"legs {traits.get('legs', legs)}", f"outfit {outfit}")
    body += _parts(pen, *(f"{key} {traits.get(key)}" for key in ("neck", "bag")), f"near {near}")
    if far == "chin":
        body += _parts(pen, "far chin")
    # Dark eyes need their whites to show on dark skin or fur.
    dark = sum(bytes.fromhex(traits["skin"])) < 340 and face not in ("glad", "asleep")
    features = _parts(pen, "whites" * dark, f"face {face}")
    behind = ""
    if actor.creature:
        under, _, over = table("heads")[actor.creature.face].partition("FACE\n")
        front = pen.draw(under) + _parts(pen, f"beard {traits.get('beard')}") + features
        front += pen.draw(over)
        front += _parts(pen, f"glasses {traits.get('glasses')}")
    elif actor.kind == "robot":
        behind = _parts(pen, "nape robot")
        front = _parts(pen, f"head {head}", f"face {face}")
    else:
        style = traits["style"] if hat not in ("scarf", "helm", "turban") else "covered"
        behind = _parts(pen, f"behind {style}", "nape person")
        front = _parts(pen, "head person", f"age {traits.get('age')}")
        front += _parts(pen, f"beard {traits.get('beard')}", f"nose {traits['model']}")
        front += features + _parts(pen, f"brows {face}", f"mark {traits.get('mark')}")
        if face in ("calm", "talk", "sad"):
            front += _parts(pen, f"lashes {traits.get('sex')}")
        front += _parts(pen, f"hair {style}") or _parts(pen, "hair fringe")
        front += _parts(pen, f"glasses {traits.get('glasses')}")
    front += _parts(pen, f"hat {hat}")

    # The small have large heads.
    big = 1.65 if actor.creature else 1.55 if height(actor) < 0.8 else 1.28
    stature = (100 - 26 * big) / 72
    drop = -32 * stature if legs == "sit" and "legs" not in traits else 0
    at = (1, drop + 72 * stature + 11.5 * big, big)
    girth = _GIRTH[traits["build"]] * (1.15 if actor.creature else 1)
    lean = _LEANS.get(face) or _LEANS.get(pose, 0)
    behind, front = (moved(turned(part, lean, 0, -12), *at) for part in (behind, front))
    return Drawing(behind + moved(body, 0, drop, girth, stature) + front)
