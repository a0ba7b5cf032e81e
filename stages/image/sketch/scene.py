"""Reads the words of a job into what will be painted."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass

from stages.image.protocol import ImageJob
from stages.image.sketch import words as _words

_ENDINGS = ("", "s", "es", "ed", "ing", "y", "lit")
# These look like inflections of known words and mean something else.
_FALSE_FRIENDS = {
    "bearing", "stared", "stares", "staring", "training", "trained", "towering", "towered", "many",
    "shed", "heed", "hey", "crowed", "crowing", "streaming", "streamed", "milling", "badgered",
}  # fmt: skip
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
_SPACE = r"\b((outer|deep|in|into|through|of) space|space (opera|station)|science fiction|sci fi)\b"
_OUT_OF_PLACE = {"city": "cottage windmill tree", "space": "bridge cottage tree lamp windmill"}
_PEOPLE = {"child", "person", "detective", "astronaut"}


@dataclass(frozen=True)
class Scene:
    time: str
    terrain: str
    weather: str
    season: str
    landmarks: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    letter: bool = False
    mood: str = ""


def read_scene(job: ImageJob) -> Scene:
    """Earlier words win, the style speaks after the scene, and the seed decides the rest."""
    rng = random.Random(f"{job.seed}\n{job.scene}".encode(errors="replace"))
    words, style = _split(job.scene), _split(job.style)
    mood = _first(style, _words.MOODS) or ""
    landmarks = _find(words, _words.LANDMARKS)
    figures = _find(words, _words.FIGURES) or _find(words, _words.PRONOUNS)

    homes = [_words.HOMES[thing] for thing in landmarks + figures if thing in _words.HOMES]
    terrain = _terrain(words) or _terrain(style) or next(iter(homes), None)
    terrain = terrain or ("city" if mood == "noir" else rng.choice(_OPEN_COUNTRY))
    if "lighthouse" in landmarks and terrain == "sea":
        terrain = "coast"
    if terrain == "space":
        landmarks = list(dict.fromkeys("starship" if x == "boat" else x for x in landmarks))
    landmarks = [x for x in landmarks if x not in _OUT_OF_PLACE.get(terrain, "").split()]

    if not landmarks and terrain in _USUAL and rng.random() < 0.8:
        landmarks = [rng.choice(_USUAL[terrain].split())]

    hours = ["night", "night", "dusk"] if mood == "noir" or terrain == "space" else [*_words.TIMES]
    time = _first(words + style, _words.TIMES) or rng.choice(hours)
    skies = ["rain", "fog", "clouds"] if mood == "noir" else ["clear", "clouds"]
    weather = _first(words, _words.WEATHERS) or rng.choice(skies)
    if weather == "aurora" and not _first(words, _words.TIMES):
        time = "night"
    if weather == "rainbow" and not _first(words, _words.TIMES):
        time = "day"
    season = _first(words, _words.SEASONS) or rng.choice(["spring", "summer", "summer", "autumn"])
    if terrain == "snow" or weather == "snow":
        season = "winter"
    letter = bool(_find(words, _words.PROPS))
    cast = _cast(figures, terrain, mood)
    return Scene(time, terrain, weather, season, tuple(landmarks[:3]), cast, letter, mood)


def _terrain(words: list[str]) -> str | None:
    # "Space" alone is too often a gap between two things.
    return "space" if re.search(_SPACE, " ".join(words)) else _first(words, _words.TERRAINS)


def _cast(figures: list[str], terrain: str, mood: str) -> tuple[str, ...]:
    """One person at most, since "she" and "the keeper" are usually the same, dressed to suit."""
    people = [figure for figure in figures if figure in _PEOPLE]
    if not people:
        return tuple(figures[:3])
    if terrain == "space":
        person = "astronaut"
    elif mood == "noir" or "detective" in people:
        person = "detective"
    else:
        person = "person" if people[0] == "astronaut" else people[0]
    return tuple(dict.fromkeys(person if x in _PEOPLE else x for x in figures))[:3]


def _split(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _find(words: list[str], table: Mapping[str, str]) -> list[str]:
    forms = {
        word + ending: name
        for name, known in table.items()
        for word in known.split()
        for ending in _ENDINGS
    }
    return list(dict.fromkeys(forms[w] for w in words if w in forms and w not in _FALSE_FRIENDS))


def _first(words: list[str], table: Mapping[str, str]) -> str | None:
    return next(iter(_find(words, table)), None)
