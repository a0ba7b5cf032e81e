"""Reads a job into what will be painted."""

import random
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from stages.image.protocol import Framing, ImageJob, Shot
from stages.image.sketch import words as _words
from stages.image.sketch.actors import WORN, Actor, find_figures, read_actor
from stages.image.sketch.reading import DETERMINERS, find, first, nouns, singular, split
from stages.image.sketch.tables import Place, Thing, about_people, creatures, places, things
from stages.image.sketch.vectors import COLOURS
from stages.image.sketch.whereabouts import (
    PREPOSITIONS,
    Whereabouts,
    beyond,
    home,
    locate,
    place_words,
)

_MOST_FIGURES = 5
_MOST_THINGS = 3
_OPEN_COUNTRY = ("coast", "lake", "lake", "forest", "forest", "mountains", "hills", "village")
_USUAL = {
    "sea": "boat",
    "coast": "lighthouse lighthouse cottage boat",
    "lake": "cottage boat tower tree bridge",
    "forest": "cottage tree lanterns",
    "mountains": "cottage tower castle",
    "hills": "windmill tree cottage balloon",
    "snow": "cottage",
    "village": "tower windmill lanterns",
    "space": "starship starship rocket",
}
_BARREN = ("space", "desert", "mountains", "hills", "village", "city")
_LIES_IN = {"moon": _BARREN, "mars": _BARREN, "space": ("space",), "underwater": ("sea", "cave")}
"""The terrains that are part of such a world. A story there can still visit a forest on Earth."""
_INLAND = ("forest", "mountains", "hills", "desert", "snow", "village", "city")
_IN_SPACE = ("berth", "deck", "cabin", "platform", "parlour", "hallway", "bridge", "control")
_HOLDERS = ("bag", "sack", "box", "crate", "basket", "plate", "tin")
"""In a bag of nuts, it is the nuts that matter."""
_OUT_OF_PLACE = {"city": "cottage windmill tree", "space": "bridge cottage tree lamp windmill"}


@dataclass(frozen=True)
class Scene:
    time: str
    terrain: str
    weather: str
    season: str
    landmarks: tuple[str, ...] = ()
    figures: tuple[Actor, ...] = ()
    things: tuple[Thing, ...] = ()
    mood: str = ""
    place: Place | None = None
    body: str = ""
    """`moon` or `mars`, where the terrain is `space`."""
    pose: str = ""
    face: str = ""
    framing: Framing = "wide"
    backdrop: Path | None = None
    aloft: bool = False
    """On a roof, where the terrain is `city`."""
    key: str = ""
    """Seeds all that stays the same in a place. Without one, the job's seed does."""
    region: str = ""

    @property
    def indoors(self) -> bool:
        return bool(self.place and self.place.wall)

    @property
    def watery(self) -> bool:
        wet = self.terrain in ("sea", "coast", "lake", "cave")
        return wet and not self.place and not self.backdrop

    @property
    def all_afloat(self) -> bool:
        return not self.things and all(actor.moves for actor in self.figures)


def _rng(*parts: object) -> random.Random:
    return random.Random("\n".join(map(str, parts)).encode(errors="replace"))


def read_scene(job: ImageJob) -> Scene:
    """The shot speaks first, then the scene's words, then the style. Seeds decide the rest."""
    shot = job.shot or Shot()
    # A snowy owl brings no snow, and a look's satchel is not lying about.
    told = job.scene
    for figure in shot.who:
        for look in filter(None, figure.look.split(". ")):
            told = told.replace(look, " ")
    # Nor does someone called Rose bring a flower. What follows "who" is read as a verb.
    for figure in shot.who:
        if figure.name[:1].isupper():
            told = re.sub(rf"\b{re.escape(figure.name)}\b", "who", told)
    job = replace(job, scene=told)
    words, style = split(told), split(job.style)
    figures = _acting(shot, _cast(shot, told))
    scene = _setting(job, shot, figures)
    # Where a place is known and the hour is not, the sky must not change with every picture.
    rng = _rng(scene.key) if shot.place else _rng(job.seed, job.scene)
    noir = scene.mood == "noir"
    hours = ["night", "night", "dusk"] if noir else ["day", "day", "day", "dawn", "sunset"]
    sky = [word for word in words if word != "moon" or not scene.body]
    hour = first(sky + style, _words.TIMES)
    weather = first(words, _words.WEATHERS)
    time = hour or {"aurora": "night", "rainbow": "day"}.get(weather) or rng.choice(hours)
    weather = weather or rng.choice(["rain", "fog", "clouds"] if noir else ["clear", "clouds"])
    if scene.terrain in ("space", "underwater"):
        weather = "clear"
    acting = split(shot.action) + words
    shown = _things(shot, words, scene)
    return replace(
        scene,
        framing="medium" if shot.framing == "insert" and not shown else shot.framing,
        time=time,
        weather=weather,
        season="winter" if weather == "snow" else scene.season,
        figures=figures,
        things=shown,
        pose=first(acting, _words.POSES),
        face=first(acting, _words.FACES),
    )


def _unknown(text: str, shot: Shot) -> Place | None:
    """A place in the open whose name has no word for one."""
    thing = next((things()[word] for word in _head(text)), None)
    if thing and not beyond(shot.world):
        return replace(places()["spot"], wares=thing.art)
    usual = home(text, shot.indoors) or home(shot.world, shot.indoors)
    called = [word for word in text.split() if word not in {*DETERMINERS, *PREPOSITIONS}]
    town = called and all(word.istitle() for word in called) and not beyond(shot.world)
    return usual or (places()["square"] if town else None)


def _place(text: str, where: Whereabouts, shot: Shot, mood: str) -> Place | None:
    """Where the words leave it open, the premise says what kind of place this is."""
    place, words = where.place, place_words(text)
    lands = find(words, _words.TERRAINS)
    # Any kind of vessel has a cabin, a bridge and a hold.
    borrowed = not {"cockpit", "airlock", "bridge", "hold"}.isdisjoint(words)
    if place and place.wall and (where.vague or place.name == "cabin" or borrowed):
        usual = home(text, True) if where.vague else None
        usual = usual or home(shot.world, True)
        if usual and (where.vague or usual.name in ("berth", "submarine", "spaceship")):
            place = usual
    elif shot.indoors and shot.place and (where.vague if place else words[-1:] == ["bay"]):
        # "The nurses' station" has no trains, and "the repair bay" no water.
        own = not place or place.name == "platform"
        place = home(text, True) or (home(shot.world, True) if own else None) or place
    elif shot.place and not where.phrase and not beyond(text):
        place = _unknown(text, shot)
    elif not place and "snow" in lands and {"sea", "coast"} & {*lands}:
        place = places()["floe"]
    elif not place and {"street", "streets", "alley"} & {*words} and mood != "noir":
        large = "city" in words or first(split(shot.world), _words.TERRAINS) == "city"
        place = None if large or "lamp" in words else places()["street"]
    if not place or not place.wares or place.name == "spot":
        return place
    # "The clock shop" has clocks on its shelves.
    named = [
        word for at, word in nouns(words, things()) if shot.place or words[at + 1 :][:1] == ["shop"]
    ]
    if not named and place.stock:
        named = [word for _, word in nouns(split(shot.world), things())]
    wares = [things()[word].art for word in named if things()[word].tall < 50][:3]
    return replace(place, wares=" ".join(wares * 2 + place.wares.split()[:1])) if wares else place


def _setting(job: ImageJob, shot: Shot, figures: tuple[Actor, ...]) -> Scene:
    text = shot.place or job.scene
    words, style, world = split(text), split(job.style), split(shot.world)
    where = locate(text, shot.indoors, named=bool(shot.place))
    mood = first(style, _words.MOODS)
    place = _place(text, where, shot, mood)
    landmarks = find(words, _words.LANDMARKS)
    called = words if shot.place else split(where.phrase)
    name = " ".join(word for word in called if word not in {*DETERMINERS, *PREPOSITIONS})
    key = f"{shot.world}\n{name}" if name and (job.shot or place) else ""
    rng = _rng(key) if key else _rng(job.seed, job.scene)

    far = beyond(text)
    if not far:
        far = beyond(shot.world) or beyond(job.style)
        far = far if where.terrain in ("", *_LIES_IN.get(far, ())) else ""
    kinds = [] if shot.place else [actor.kind for actor in figures]
    homes = [_words.HOMES[thing] for thing in landmarks + kinds if thing in _words.HOMES]
    # A road or a park lies in whatever land the story has, but a beach needs its sea.
    around = [where.terrain, first(world, _words.TERRAINS)]
    anywhere = place and place.land in ("hills", "forest")
    inland = [land for land in around if anywhere and land in _INLAND]
    choices = (
        "space" if far in ("moon", "mars") else far,
        [*inland, place.land][0] if place and not place.wall else "",
        where.terrain,
        first(style, _words.TERRAINS),
        place.land if place else "",
        *homes,
        first(world, _words.TERRAINS),
        "city" if mood == "noir" else rng.choice(_OPEN_COUNTRY),
    )
    terrain = next(filter(None, choices))
    homely = far in ("moon", "mars") and place and place.name in ("cabin", "parlour")
    if terrain == "space" and place and place.name in _IN_SPACE and not homely:
        place = places()["spaceship"]
    if terrain == "space" and not place and {"base", "pad", "mast", "colony"} & {*words}:
        place = places()["base"]
    if terrain == "underwater" and not (place and (place.wall or place.land == terrain)):
        place = places()["underwater"]
    if "lighthouse" in landmarks and terrain == "sea":
        terrain = "coast"
    if shot.place:
        landmarks += [x for x in find(split(job.scene), _words.LANDMARKS) if x in _words.PASSING]
    if terrain == "space":
        landmarks = ["starship" if x == "boat" else x for x in landmarks]
    landmarks = [x for x in landmarks if x not in _OUT_OF_PLACE.get(terrain, "").split()]
    if place and place.name != "pier":
        landmarks = []
    elif (
        not far
        and (where.phrase or not shot.place)
        and _words.PASSING.issuperset(landmarks)
        and terrain in _USUAL
        and rng.random() < 0.8
    ):
        landmarks.append(rng.choice(_USUAL[terrain].split()))

    year = _rng(shot.world) if shot.world else rng
    season = first(words + world, _words.SEASONS) or year.choice(["spring", "summer", "autumn"])
    season = {"snow": "winter", "jungle": "summer"}.get(terrain, season)
    return Scene(
        "day", terrain, "clear", season, tuple(dict.fromkeys(landmarks))[:4],
        mood=mood, place=place, body=far if far in ("moon", "mars") else "",
        framing=shot.framing, backdrop=shot.backdrop, key=key,
        region="space" if terrain == "space" else first(words + world, _words.REGIONS),
        aloft=not {"roof", "rooftop", "rooftops"}.isdisjoint(words),
    )  # fmt: skip


def _cast(shot: Shot, text: str) -> tuple[Actor, ...]:
    kinds = {read_actor(figure, shot.world).kind for figure in shot.who}
    # Beside a named cast, "the keeper" is most likely one of them, but "a gull" is not.
    others = [one for one in find_figures(text) if read_actor(one, shot.world).kind not in kinds]
    if shot.who:
        # "The ghost" is the ghostly dog who is there already.
        looks = " ".join(one.look.partition(" with ")[0] for one in shot.who).casefold()
        others = [one for one in others if one.name.startswith("the ") and shot.framing != "close"]
        others = [one for one in others if not re.search(rf"\b{one.name.split()[1]}(ly)?\b", looks)]
    actors: list[Actor] = []
    for figure in (*shot.who, *others)[:_MOST_FIGURES]:
        actor = read_actor(figure, shot.world)
        coat = actor.traits["coat"]
        taken = [other.traits["coat"] for other in actors if other.kind == actor.kind]
        if coat in taken and figure.rank is None and actor.kind != "person":
            # Nothing else would tell these two apart.
            spare = next(colour for colour in COLOURS if colour not in taken)
            actor = replace(actor, traits={**actor.traits, "coat": spare, "cloth": spare})
        actors.append(actor)
    return tuple(actors)


def _acting(shot: Shot, actors: tuple[Actor, ...]) -> tuple[Actor, ...]:
    """Each does what the narration says of them. A sentence is about the first whom it names."""
    names = {word: at for at, one in enumerate(shot.who) for word in split(one.name)[-1:]}
    names |= {split(one.name)[0]: at for at, one in enumerate(shot.who) if one.name.istitle()}
    about: dict[int | None, list[str]] = {}
    subject = 0 if len(shot.who) == 1 else None
    for words in map(split, re.split(r"(?<=[.!?]) ", shot.told)):
        subject = next((names[word] for word in words if word in names), subject)
        about.setdefault(subject, []).extend(words)
    return tuple(
        replace(one, pose=first(said, _words.POSES), face=first(said, _words.FACES))
        for at, one in enumerate(actors)
        for said in [about.get(at, [])]
    )


def find_things(text: str) -> list[str]:
    """The known things that a text names. Without a determiner, "watch" may be a verb."""
    words = split(text)
    return [
        word
        for at, word in nouns(words, things())
        if not {".", "with", *DETERMINERS}.isdisjoint([".", *words][max(at - 2, 0) : at + 1])
        if {"like", "as", "no"}.isdisjoint(words[max(at - 3, 0) : at])
        if not any(nouns(words[at + 1 : at + 2], things().keys() | creatures().keys()))
    ]


def _head(phrase: str) -> list[str]:
    """The last known word before any preposition: "key" in "the shell key to the box"."""
    words = split(phrase)
    end = next((at for at, word in enumerate(words) if word in ("of", "to", "from", "with")), None)
    found = [word for _, word in nouns(words[:end], things())][-1:]
    if end and words[end] == "of" and singular(words[end - 1], _HOLDERS):
        found = [word for _, word in nouns(words[end:], things())][:1] or found
    return found or [known for word in words if (known := singular(word, things()))][-1:]


def _things(shot: Shot, words: list[str], scene: Scene) -> tuple[Thing, ...]:
    named = [word for phrase in shot.things for word in _head(phrase)]
    worn = {*split(shot.place)}
    if not shot.who:
        worn |= {word for part in WORN for word in about_people(part)}
    drawn = {*scene.landmarks, *(("boat", "rocket") if scene.place else ()), "star", "lamp"}
    if "lanterns" in scene.landmarks:
        drawn.add("lantern")
    # These are things only if the teller says so.
    drawn |= {"beacon", "cell", "chest", "trunk", "sign", "page", "net", "fan"}
    worn |= {word for one in shot.who for word in split(one.look)}
    said = [*words, ".", *split(re.sub(r"\b(?!(?:The|An?)\b)[A-Z]\w+", "", shot.told))]
    named += [word for word in find_things(" ".join(said)) if word not in worn | drawn]
    colours, every = about_people("colours"), [*split(". ".join(shot.things)), *said]
    hues = {singular(b, things()): colours[a] for a, b in pairwise(every) if a in colours}
    found: dict[str, Thing] = {}
    for word in named:
        found.setdefault(things()[word].art, replace(things()[word], colour=hues.get(word, "")))
    return tuple(found.values())[:_MOST_THINGS]
