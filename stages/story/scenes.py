"""Follows who is in view, where and when, and words that as a picture prompt."""

import regex

from stages.segment import InView, Person
from stages.story.grammar import base_form, can_be, inflect
from stages.story.persona import Persona
from stages.story.phrases import noun_phrases
from stages.story.state import Story, View
from stages.story.voices import narration
from stages.story.words import COMMON, at, bare, mentions, word_set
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
    breath distance eye eyes face feeling floor ground hand hands head heart look mind name problem
    others question reason secret sense sight smell smile story thought trouble truth
""")
_ABSTRACT = r"(?:ness|[st]ion|ity|ment|[ae]nce)s?$"
_UNSEEN_DEEDS = word_set("""
    add agree answer ask be become begin believe decide explain feel hear hope know learn like love
    mean need realise realize remember reply say seem start tell think try understand want wish
    wonder
""")
_DEED = regex.compile(
    r"(?:, who)? (?:\p{Ll}+ly )?(?<verb>\p{Ll}+)\b"
    r"(?<rest>(?: (?!(?:and|as|but|that|when|while|which|who|until|because)\b)\p{L}+\b){0,6})"
)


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


def _doing(told: str, names: list[str]) -> tuple[str, str]:
    """The first of `names` to do something that can be seen, and that deed in -ing."""
    for _, end, name in mentions(told, names):
        deed = _DEED.match(told, end)
        if not deed or not can_be(verb := deed["verb"], "VERB") or verb in COMMON:
            continue
        if base_form(verb) in _UNSEEN_DEEDS or base_form(verb) == verb:
            continue
        rest = deed["rest"].split()
        # A picture model knows nobody by name, and a phrase that was cut short says nothing.
        while rest and (not rest[-1].islower() or rest[-1] in COMMON):
            rest.pop()
        if all(word.islower() for word in rest):
            return name, " ".join((inflect(verb, "VBG"), *rest))
    return "", ""


def _things(text: str, story: Story, said: str) -> list[str]:
    """The story's own thing first, then what else the narration names that can be seen."""
    things = [story.thing] if mentions(text, [story.thing]) else []
    return (things + [
        phrase
        for phrase in noun_phrases(narration(text))
        if phrase != bare(phrase) and (head := phrase.split()[-1]) not in _UNSEEN
        if head not in " ".join((said, *things)) and can_be(head, "NOUN")
        if not can_be(head, "ADJ") and not regex.search(_ABSTRACT, head)
    ])[:3]  # fmt: skip


def in_view(text: str, story: Story, world: World, persona: Persona) -> InView | None:
    """`None` where the story is not in English, as an account has to be."""
    if not is_english(persona):
        return None
    view, looks = story.view, _looks(story, world)
    return InView(
        view.place,
        who=tuple(Person(name, looks[name]) for name in view.people if name in looks),
        action=" ".join(_doing(narration(text), view.people)).strip(),
        things=(bare(story.thing),) if mentions(text, [story.thing]) else (),
    )


def describe(text: str, story: Story, world: World, persona: Persona) -> str:
    """Who does what, where and when, and with what."""
    view = story.view
    looks = _looks(story, world)
    doer, deed = _doing(narration(text), view.people) if is_english(persona) else ("", "")
    people = [
        f"{looks[name]} {deed}" if name == doer else looks[name]
        for name in view.people
        if looks.get(name) and (name == doer or looks[name] not in deed)
    ]
    setting = [
        f"{at(view.place)} {world.region}".strip(),
        persona.scenery,
        f"{view.weather} {view.time}",
    ]
    if is_english(persona):
        things = _things(text, story, " ".join([*people, *setting, *view.people]))
    else:
        things = [" ".join(text.split()[:20])[:120]]
    # The setting is reserved first, so that long looks cannot crowd it out.
    room = _MOST_WORDS - len(" ".join(setting).split()) - 1
    shown: list[str] = []
    details: list[str] = []
    for part in dict.fromkeys((*people, *things)):
        if (size := len(part.split()) + 1) <= room:
            (shown if part in people else details).append(part)
            room -= size
    beside = "with " * is_english(persona) + " and ".join(details) if details else ""
    return ", ".join(filter(None, (" and ".join(shown), *setting, beside)))
