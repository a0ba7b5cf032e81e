"""Reads a job into what will be painted."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from stages.image.protocol import Framing, ImageJob, Shot
from stages.image.sketch import words as _words
from stages.image.sketch.actors import Actor, find_figures, read_actor
from stages.image.sketch.reading import DETERMINERS, find, first, nouns, split
from stages.image.sketch.tables import Place, Thing, creatures, places, things
from stages.image.sketch.vectors import COLOURS
from stages.image.sketch.whereabouts import PREPOSITIONS, beyond, locate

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
    job = replace(job, scene=told)
    words, style = split(told), split(job.style)
    figures = _cast(shot, told)
    scene = _setting(job, shot, figures)
    # Where a place is known and the hour is not, the sky must not change with every picture.
    rng = _rng(scene.key) if shot.place else _rng(job.seed, job.scene)
    noir = scene.mood == "noir"
    hours = ["night", "night", "dusk"] if noir else ["day", "day", "dawn", "sunset", "dusk"]
    sky = [word for word in words if word != "moon" or not scene.body]
    hour = first(sky + style, _words.TIMES)
    weather = first(words, _words.WEATHERS)
    time = hour or {"aurora": "night", "rainbow": "day"}.get(weather) or rng.choice(hours)
    weather = weather or rng.choice(["rain", "fog", "clouds"] if noir else ["clear", "clouds"])
    if scene.terrain in ("space", "underwater"):
        weather = "clear"
    acting = split(shot.action) + words
    return replace(
        scene,
        time=time,
        weather=weather,
        season="winter" if weather == "snow" else scene.season,
        figures=figures,
        things=_things(shot, words, scene),
        pose=first(acting, _words.POSES),
        face=first(acting, _words.FACES),
    )


def _setting(job: ImageJob, shot: Shot, figures: tuple[Actor, ...]) -> Scene:
    text = shot.place or job.scene
    words, style, world = split(text), split(job.style), split(shot.world)
    where = locate(text, shot.indoors, named=bool(shot.place))
    place, mood = where.place, first(style, _words.MOODS)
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
    choices = (
        "space" if far in ("moon", "mars") else far,
        place.land if place and not place.wall else "",
        where.terrain,
        first(style, _words.TERRAINS),
        place.land if place else "",
        *homes,
        first(world, _words.TERRAINS),
        "city" if mood == "noir" else rng.choice(_OPEN_COUNTRY),
    )
    terrain = next(filter(None, choices))
    if terrain == "space" and place and place.name in ("berth", "deck"):
        place = places()["spaceship"]
    if terrain == "underwater" and not (place and place.wall):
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
        aloft=not {"roof", "rooftop", "rooftops"}.isdisjoint(words),
    )  # fmt: skip


def _cast(shot: Shot, text: str) -> tuple[Actor, ...]:
    kinds = {read_actor(figure, shot.world).kind for figure in shot.who}
    # Beside a named cast, "the keeper" is most likely one of them, but "a gull" is not.
    others = [one for one in find_figures(text) if read_actor(one, shot.world).kind not in kinds]
    others = [one for one in others if one.name.startswith("the ") or not shot.who]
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


def find_things(text: str) -> list[str]:
    """The known things that a text names. Without a determiner, "watch" may be a verb."""
    words = split(text)
    return [
        word
        for at, word in nouns(words, things())
        if not {".", "with", *DETERMINERS}.isdisjoint([".", *words][max(at - 2, 0) : at + 1])
        if not any(nouns(words[at + 1 : at + 2], things().keys() | creatures().keys()))
    ]


def _things(shot: Shot, words: list[str], scene: Scene) -> tuple[Thing, ...]:
    # A phrase has its head last: "a silver key".
    named = [word for phrase in shot.things for word in find_things(f"the {phrase}")[:1]]
    worn = {*split(shot.place)}
    if not shot.who:
        worn |= {"hat", "scarf", "glasses", "spectacles", "crown"}
    drawn = {*scene.landmarks, *(("boat", "rocket") if scene.place else ()), "star", "lamp"}
    if "lanterns" in scene.landmarks:
        drawn.add("lantern")
    named += [word for word in find_things(" ".join(words)) if word not in worn | drawn]
    return tuple(dict.fromkeys(things()[word] for word in named))[:_MOST_THINGS]
