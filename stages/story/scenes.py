"""Follows who is in view, where and when, and words that as a picture prompt."""

import regex

from stages.story.persona import Persona
from stages.story.phrases import noun_phrases
from stages.story.state import Story, View
from stages.story.voices import narration
from stages.story.words import at, bare, mentions, word_set
from stages.story.world import World, is_english

_MOST_WORDS = 45
_TIMES = {
    "dawn": "dawn|sunrise|daybreak",
    "morning": "morning",
    "afternoon": "afternoon|noon|midday",
    "evening": "evening|sunset|dusk|twilight|supper",
    "night": "night|midnight|moonlight|moon rose",
}
_WEATHER = {
    "sunny": "sunny|sunshine|sun came out",
    "rainy": "rain(?:y|ed|ing)?|drizzle",
    "foggy": "fog(?:gy)?|misty?",
    "snowy": "snow(?:y|ed|ing|flakes)?|blizzard",
    "stormy": "stormy?|thunder|lightning",
    "clear": "(?:rain|snow|storm) (?:had )?(?:stopped|passed)|(?:fog|mist) (?:had )?lifted",
}
_IMPOSSIBLE = {
    "sunny": ("evening", "night"),
    "starry": ("morning", "afternoon"),
}
_UNSEEN = word_set("""
    air answer bit chance day end hour idea kind lot minute moment plan rest side sort sound
    thing time voice way week while word words world year
""")


def _latest(text: str, table: dict[str, str], current: str) -> str:
    found = [
        (match.end(), name)
        for name, pattern in table.items()
        for match in regex.finditer(rf"\b(?:{pattern})\b", text, regex.I)
    ]
    return max(found)[1] if found else current


def _looks(story: Story, world: World) -> dict[str, str]:
    guests = {name: name for name in (story.visitor, story.guest) if name}
    return guests | {one.name: one.look for one in world.cast}


def follow(text: str, story: Story, world: World) -> View:
    """What characters only talk about moves nothing."""
    told, view = narration(text), story.view
    places = mentions(told, list(dict.fromkeys((*story.places, *world.places))))
    people = [*dict.fromkeys(name for _, _, name in mentions(told, [*_looks(story, world)]))]
    time, weather = _latest(told, _TIMES, view.time), _latest(told, _WEATHER, view.weather)
    if not world.setting.allows(weather) and weather not in world.weather:
        weather = view.weather
    return View(
        place=places[-1][2] if places else view.place,
        time=time,
        weather="clear" if time in _IMPOSSIBLE.get(weather, ()) else weather,
        people=people[:3] or view.people,
    )


def describe(text: str, story: Story, world: World, persona: Persona) -> str:
    view = story.view
    looks = _looks(story, world)
    people = [looks[name] for name in view.people if looks.get(name)]
    setting = [
        f"{at(view.place)} {world.region}".strip(),
        persona.scenery,
        f"{view.weather} {view.time}",
    ]
    if is_english(persona):
        things = [story.thing] if mentions(text, [story.thing]) else []
        said = " ".join([*people, *setting, *things, *view.people])
        things += [
            bare(phrase)
            for phrase in noun_phrases(narration(text))
            if phrase != bare(phrase) and (head := phrase.split()[-1]) not in _UNSEEN
            if head not in said and not head.endswith("ed")
        ][:3]
    else:
        things = [" ".join(text.split()[:20])[:120]]
    # The setting is reserved first, so that long looks cannot crowd it out.
    room = _MOST_WORDS - len(" ".join(setting).split())
    shown: list[str] = []
    details: list[str] = []
    for part in dict.fromkeys((*people, *things)):
        if (size := len(part.split()) + 1) <= room:
            (shown if part in people else details).append(part)
            room -= size
    return ", ".join(filter(None, (" and ".join(shown), *setting, *details)))
