"""Reads where a scene is: in or on one of the built places, and in what land."""

import re
from dataclasses import dataclass, replace
from functools import cache

from stages.image.sketch import words as _words
from stages.image.sketch.reading import DETERMINERS, find, mentions, singular, split
from stages.image.sketch.tables import Place, places

_BEYOND = {
    "moon": r"\b(on|onto|across) the moon\b|^(the )?moon$|\blunar\b"
    r"|\bmoon( s)? ?(base|crater|colony|surface)|\b(surface|side) of the moon\b",
    "mars": r"\bmars\b",
    "space": r"\b((outer|deep|in|into|through|of) space|space (opera|station))\b|\bsci fi\b"
    r"|\bscience fiction\b|\b(jupiter|saturn|neptune|pluto|interstellar|galactic)\b"
    r"|\b(space|star|generation|colony) ?(ship|craft|freighter)\b|^(\w+ )?(the )?space$",
    "underwater": r"\b(under|beneath|below|(bottom|floor) of) (the )?(sea|ocean|water|waves)\b"
    r"|\bunder(water|sea)\b|\b(ocean|sea) (floor|bed)\b|\bcoral reef\b",
}
_COMPOUNDS = {
    "space station": "spacestation", "engine room": "engineroom", "(lamp|lantern) room": "lamproom",
    "(living|sitting) room": "livingroom", "reading (room|nook)": "library",
    "moon base": "moonbase", "police (station|department)": "precinct",
    "fire (station|house)": "firestation", "post office": "postoffice", "flower bed": "garden",
    "sea bed": "seabed", "river (bank|bed)": "riverbank", "book (shop|store)": "bookshop",
    "(coffee|tea) (shop|house|room)": "cafe",
    "control (room|panel)|(flight|command|observation) deck": "cockpit",
    "ant (hill|colony|nest)": "anthill", "dining (room|hall)|mess hall": "diningroom",
    "(town|city|village) hall|(village|community) (hall|centre|center)": "townhall",
    "(locker|changing) room": "lockerroom", "music room|recording studio": "musicroom",
    "bus (stop|station|terminal)": "busstop", "(building|construction) site": "buildingsite",
    "(football|soccer|baseball|sports|playing|training|practice) (field|ground)": "pitch",
    "(doctor|dentist) s (office|surgery)": "clinic", "big top": "bigtop",
    "(operating|emergency|examination|exam) (room|theatre|theater)|(sick|medical) bay": "ward",
    "(rock|tide) pool": "beach", "tree house": "treehouse", "(corn|wheat) field": "cornfield",
    "(cargo|docking|loading) bay": "cargobay",
    "(pastry|cake) shop": "bakery", "frozen (lake|pond)": "rink",
    "swimming (pool|school|baths|class|lesson)": "lido", "(clock|bell) tower": "clocktower",
    "village green": "villagegreen", "front (door|steps?)": "frontdoor", "hotel room": "bedroom",
    "(train|railway|railroad) (station|platform)": "platform", "tram stop": "busstop",
    "pet (shop|store)|(animal|dog|cat) (shelter|rescue)": "petshop", "waiting room": "waitingroom",
    r"(animal|pet|vet|veterin\w+)( s)? (hospital|clinic|office|surgery|practice)": "vetclinic",
    "(night|jazz|dance) club": "nightclub", "(radio|tv|television) (station|studio)": "broadcast",
    "(research|science|weather) (station|centre|center|facility)": "laboratory",
    "medical (centre|center|facility)": "ward", "docking station": "airlock",
    "(gas|petrol|service) station|car park|parking lot": "petrolstation", "ice cream": "icecream",
    "power (plant|station)": "powerplant", "hot air balloon": "hotairballoon",
    "(ice|frozen) (city|cities|town|colony)": "icecity", "north pole": "northpole",
    "(underwater|undersea|sunken) (city|cities|town|colony|base)": "seacity",
    "cave (entrance|mouth)|(entrance|mouth) (of|to) the cave": "cavemouth",
    "beaver( s)? lodge": "burrow", "club house|dressing room": "lockerroom",
    "(command|control|mission|operations) (centre|center|control|tower)": "controlcentre",
    "data (centre|center)": "datacentre", "(dance|ballet) (studio|school|class)": "dancestudio",
    "(break|staff|common) room": "cafeteria", "fire hall": "firestation", "toy box": "toybox",
    "(food|noodle|ramen|taco) (truck|cart|stand|stall)": "foodcart", "bowling alley": "bowling",
    "(race|running) track|finish line": "racetrack", "(watering|water) hole": "waterhole",
    "(launch|landing) (pad|site)": "launchpad", "(city|town|castle) (gate|wall)": "citygate",
    "(town|city) (centre|center)": "square", "trading post": "tradingpost",
    "(dining|sleeper|sleeping|train) car": "carriage", "(amusement|theme) park": "funfair",
    "basketball court": "gym", "fire escape": "balcony", "bank vault": "treasury",
    "(research|science) (base|outpost)": "laboratory", "hot spring": "pond",
    "great hall": "throne", "kelp forest": "reef",
    "reading (corner|area)|(circulation|reference) desk": "library",
}  # fmt: skip
_ENDS = r"\b(\w{3,})(shop|store|room|house|yard)\b"
_CLAUSE = re.compile(r" (?:where|that|which|whose) ")
_WHOLE = {"mushroom", "bridegroom", "bishop"}
_AFAR = {"village", "housefront", "well", "doorstep"}
"""In a sentence, these are landmarks or no places at all."""
_GENERIC = {"shop", "store", "parlor", "parlour", "house"}
_WITHIN = {"in", "inside", "into", "within"}
_UPON = {"on", "aboard", "onto"}
PREPOSITIONS = {*_WITHIN, *_UPON, "at", "through", "across", "along", "under"}
_ARRIVED = {"entered": "in", "reached": "at", "boarded": "on"}
_WENT = {"went", "came", "walked", "ran", "hurried", "returned", "rode", "flew", "drove", "climbed"}
_WITHOUT = {"outside", "behind", "past", "toward", "towards", "from", "near", "beyond", "left"}


@dataclass(frozen=True)
class Whereabouts:
    place: Place | None = None
    terrain: str = ""
    phrase: str = ""
    """The words that said so, or '' if none did."""
    certain: bool = False
    """The words put the action there, and do not merely mention it."""
    vague: bool = False
    """They say no more than "a room"."""


def beyond(text: str) -> str:
    """`moon`, `mars`, `space` or `underwater`, which colour every place that lies there."""
    plain = " ".join(split(text))
    return next((name for name, signs in _BEYOND.items() if re.search(signs, plain)), "")


def _preposition(words: list[str], at: int) -> str:
    for back in reversed(range(max(at - 4, 0), at)):
        word = words[back]
        if word in PREPOSITIONS or word in _WITHOUT:
            return word
        if word in _ARRIVED or (word == "to" and _WENT & {*words[max(back - 2, 0) : back]}):
            return _ARRIVED.get(word, "at")
        if word in (".", "and"):
            break
    return ""


@cache
def _by(key: str) -> dict[str, Place]:
    """Where two places claim a word, the first has it."""
    rows = reversed(places().values())
    return {word: place for place in rows for word in getattr(place, key).split()}


def place_words(text: str) -> list[str]:
    """A known pair becomes one word, and an unknown compound such as "sweetshop" two."""
    plain = " ".join(split(text))
    for compound, word in _COMPOUNDS.items():
        plain = re.sub(rf"\b({compound})s?\b", word, plain)

    def parted(match: re.Match[str]) -> str:
        word = match[0]
        known = word in _by("words") or word in _by("inside") or find([word], _words.LANDMARKS)
        return word if known or word in _WHOLE else f"{match[1]} {match[2]}"

    return re.sub(_ENDS, parted, plain).split()


def _built(word: str, within: bool, upon: bool) -> tuple[Place | None, str]:
    """The place that a word names, and which of its lists has the word."""
    for key in ("inside",) * within + ("upon",) * upon + ("words", "around", "vague"):
        if known := singular(word, _by(key)):
            return _by(key)[known], key
    return None, ""


def _from_outside(place: Place) -> Place | None:
    if not place.front:
        return None
    front = places()[place.front]
    return replace(front, wares=place.wares) if front.name == "shopfront" else front


def locate(text: str, indoors: bool | None = None, named: bool = False) -> Whereabouts:
    """`named` says that the text is the name of a place, and not a sentence."""
    # In "the street where the school stands", the place is the street.
    words = place_words(_CLAUSE.split(text)[0] if named else text)
    lands = dict(mentions(words, _words.TERRAINS))
    buildings = {at for at, name in mentions(words, _words.LANDMARKS) if name not in _words.PASSING}
    if named and indoors is False and words[:1] in (["in"], ["inside"]):
        # "In the cave, outdoors" is in the cave.
        indoors = None
    if named and indoors is None and words[-1:] in (["room"], ["hall"], ["chamber"]):
        indoors = True
    found: list[tuple[float, Whereabouts]] = []
    for at, word in enumerate(words):
        before = _preposition(words, at)
        there = named or before in PREPOSITIONS
        place, key = _built(word, before in _WITHIN if indoors is None else indoors, there)
        noun = there or not DETERMINERS.isdisjoint(words[max(at - 3, 0) : at]) or at < 2
        vague = key == "vague"
        if not noun or (key in ("vague", "around") and not named and place and place.name in _AFAR):
            place = None
        elif place and place.wall and before in _WITHOUT:
            place = _from_outside(place) if named else None
        elif place and place.wall and indoors is False:
            # A small writer also says "outdoors" of a kitchen, which has no outside to show.
            place = None if vague else _from_outside(place) or place
        if place or at in lands or at in buildings:
            sure = bool(place) and not vague
            rank = 4 * there + 1.5 * sure + 0.5 * bool(place) + (sure and key == "inside")
            # "The kitchen garden" is a garden, but "the barber shop" is no mere shop.
            if sure and found and found[-1][1].phrase.endswith(f" {words[at - 1]}"):
                if word in _GENERIC and found[-1][1].place and not found[-1][1].vague:
                    continue
                rank = max(rank, found.pop()[0])
            phrase = f"{before if before in PREPOSITIONS else 'at'} the {word}"
            found.append((rank, Whereabouts(place, "", phrase, there, bool(place) and vague)))
    best = max(found, key=lambda each: each[0], default=(0, Whereabouts()))[1]
    there_first = sorted(lands, key=lambda at: _preposition(words, at) not in PREPOSITIONS)
    best = replace(best, terrain=lands[there_first[0]] if lands else "")
    if indoors and not best.place and len(words) - 1 not in lands:
        return replace(best, place=places()["parlour"], vague=True)
    return best


def home(text: str, indoors: bool | None) -> Place | None:
    """Where the stories of a premise happen: the place that it names, or that its people keep."""
    named = locate(text, indoors)
    kept = (
        place
        for word in split(text)
        for place in places().values()
        if singular(word, place.keepers.split())
    )
    choices = (*([named.place] if named.place and not named.vague else []), *kept)
    return next((place for place in choices if indoors in (None, bool(place.wall))), None)
