"""Reads where a scene is: in or on one of the built places, and in what land."""

import re
from dataclasses import dataclass

from stages.image.sketch import words as _words
from stages.image.sketch.reading import DETERMINERS, mentions, singular, split
from stages.image.sketch.tables import Place, places

_BEYOND = {
    "moon": r"\b(on|onto|across) the moon\b|^(the )?moon$|\blunar\b|\bmoon ?(base|crater|colony)",
    "mars": r"\bmars\b",
    "space": r"\b((outer|deep|in|into|through|of) space|space (opera|station))\b|\bsci fi\b"
    r"|\bscience fiction\b",
    "underwater": r"\b(under|beneath|below|(bottom|floor) of) (the )?(sea|ocean|water|waves)\b"
    r"|\bunder(water|sea)\b|\b(ocean|sea) (floor|bed)\b|\bcoral reef\b",
}
_COMPOUNDS = {
    "space station": "spacestation", "engine room": "engineroom", "lamp room": "lamproom",
    "living room": "livingroom", "reading room": "library", "moon base": "moonbase",
    "police station": "precinct", "fire station": "garage", "post office": "shop",
    "flower bed": "garden", "sea bed": "seabed", "river bank": "riverbank", "book shop": "bookshop",
    "coffee shop": "cafe", "control room": "cockpit",
    "ant hill": "anthill", "ant colony": "anthill",
}  # fmt: skip
_WITHIN = {"in", "inside", "into", "within"}
_UPON = {"on", "aboard", "onto"}
PREPOSITIONS = {*_WITHIN, *_UPON, "at", "through", "across", "along", "under"}
_WITHOUT = {"outside", "behind", "past", "toward", "towards", "from", "near", "beyond", "left"}


@dataclass(frozen=True)
class Whereabouts:
    place: Place | None = None
    terrain: str = ""
    phrase: str = ""
    """The words that said so, or '' if none did."""
    certain: bool = False
    """The words put the action there, and do not merely mention it."""


def beyond(text: str) -> str:
    """`moon`, `mars`, `space` or `underwater`, which colour every place that lies there."""
    plain = " ".join(split(text))
    return next((name for name, signs in _BEYOND.items() if re.search(signs, plain)), "")


def _preposition(words: list[str], at: int) -> str:
    for word in reversed(words[max(at - 4, 0) : at]):
        if word in PREPOSITIONS or word in _WITHOUT:
            return word
        if word in (".", "and"):
            break
    return ""


def locate(text: str, indoors: bool | None = None, named: bool = False) -> Whereabouts:
    """`named` says that the text is the name of a place, and not a sentence."""
    plain = " ".join(split(text))
    for compound, word in _COMPOUNDS.items():
        plain = re.sub(rf"\b{compound}\b", word, plain)
    words = plain.split()
    own, inside, upon, around = (
        {word: place for place in places().values() for word in getattr(place, key).split()}
        for key in ("words", "inside", "upon", "around")
    )
    lands = dict(mentions(words, _words.TERRAINS))
    buildings = {at for at, name in mentions(words, _words.LANDMARKS) if name not in _words.PASSING}
    found: list[tuple[int, Whereabouts]] = []
    for at, word in enumerate(words):
        before = _preposition(words, at)
        there = named or before in PREPOSITIONS
        within = before in _WITHIN if indoors is None else indoors
        place = None
        if within and (known := singular(word, inside)):
            place = inside[known]
        elif there and (known := singular(word, upon)):
            place = upon[known]
        elif (known := singular(word, own)) or (known := singular(word, around)):
            place = own.get(known) or around[known]
            noun = there or not DETERMINERS.isdisjoint(words[max(at - 3, 0) : at]) or at < 2
            if not noun or (place.wall and (before in _WITHOUT or indoors is False)):
                place = places()["square"] if noun and named else None
        if place or at in lands or at in buildings:
            rank = 4 * there + 2 * bool(place) + bool(place and place.wall and indoors)
            # "The kitchen garden" is a garden.
            if place and found and found[-1][1].phrase.endswith(f" {words[at - 1]}"):
                rank = max(rank, found.pop()[0])
            phrase = f"{before if before in PREPOSITIONS else 'at'} the {word}"
            found.append((rank, Whereabouts(place, "", phrase, there)))
    best = max(found, key=lambda each: each[0], default=(0, Whereabouts()))[1]
    place = best.place
    if indoors and not (place and place.wall) and "cave" not in lands.values():
        place = places()["parlour"]
    there_first = sorted(lands, key=lambda at: _preposition(words, at) not in PREPOSITIONS)
    terrain = lands[there_first[0]] if lands else ""
    return Whereabouts(place, terrain, best.phrase, best.certain)
