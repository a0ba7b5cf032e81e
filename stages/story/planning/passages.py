"""Turns the sentences of a scene into passages, with who speaks and what is in view."""

from collections.abc import Sequence

import regex

from stages.chunking.grouping import Grouper
from stages.segment import InView, Passage, Person
from stages.story.planning.casting import sex_of
from stages.story.planning.questions import Desk
from stages.story.planning.record import introduced, look_of
from stages.story.planning.state import Beat, Episode
from stages.story.roles import give_roles
from stages.story.voices import cast_lines
from stages.story.words import COMMON, bare, mentions, one_line

_MOST_GUESTS = 8
_MOST_IN_VIEW = 3
_SOMEONE = (
    r"((?:(?:Mrs?|Ms|Dr)\. )?\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?|the (?:old |young |little )?\p{Ll}+)"
)
_TAG = regex.compile(rf"""[,?!]["”] (?:said {_SOMEONE}|{_SOMEONE} (?:said|\p{{Ll}}+ed)\b)""")


def _note_guests(episode: Episode, text: str, regulars: list[str]) -> None:
    """Whoever is introduced by name, or is said to speak."""
    for name in (*introduced(text), *(one or other for one, other in _TAG.findall(text))):
        if name.lower() not in COMMON and not mentions(name, [*regulars, *episode.guests]):
            episode.guests = [*episode.guests, name[:80]][-_MOST_GUESTS:]


def _guest(desk: Desk, episode: Episode, name: str) -> Person:
    look = desk.state.record.looks.get(name) or look_of(name, (b.text for b in episode.beats))
    look = look or (name if name[0].islower() else "")
    return Person(name, look, sex_of(f"{look} {name}"))


def _view(desk: Desk, episode: Episode, beat: Beat, text: str, speakers: list[str]) -> InView:
    series = desk.state.series
    people = {name: _guest(desk, episode, name) for name in episode.guests}
    people |= {one.name: Person(one.name, one.look, one.sex) for one in series.cast}
    # What is only remembered is not to be seen.
    action = "" if beat.role == "recall" else beat.clause or beat.what
    named = [name for *_, name in mentions(action or text, [*people])]
    who = [*dict.fromkeys((*speakers, *named))][: max(_MOST_IN_VIEW, len(set(speakers)))]
    place = beat.place or series.home
    assert place
    return InView(
        place=place.name,
        indoors=place.indoors,
        who=tuple(people[name] for name in who if name in people),
        action=one_line(action, 200).rstrip("."),
        things=(bare(episode.thing),) if episode.thing and mentions(text, [episode.thing]) else (),
    )


def _worded(view: InView, desk: Desk, sky: str) -> str:
    """A picture model knows nobody by name, so each is given by their look."""
    looks = {person.name: person.look for person in view.who if person.look}
    action, end = "", 0
    for start, stop, name in mentions(view.action, [*looks]):
        if name in looks and start >= end and not name[0].islower():
            action, end = action + view.action[end:start] + looks.pop(name), stop
    action += view.action[end:]
    others = " and ".join(look for name, look in looks.items() if not mentions(action, [name]))
    things = (thing for thing in view.things if thing not in action)
    period = desk.state.series.period
    parts = (action, view.place, others, *things, desk.persona.scenery, sky, period)
    return ", ".join(filter(None, parts))


def passages(desk: Desk, episode: Episode, sentences: Sequence[str], over: bool) -> list[Passage]:
    """`sentences` are of the scene that `episode.at` points to."""
    beat, regulars = episode.beats[episode.at], [one.name for one in desk.state.series.cast]
    _note_guests(episode, " ".join(sentences), regulars)
    grouper = Grouper(episode.pending, quick_start=not episode.opened)
    texts = [text for sentence in sentences for text in grouper.add(sentence)]
    if over or not (episode.opened or texts):
        texts += grouper.flush()
    episode.pending = list(grouper.pending)
    cast = [Person(one.name, f"{one.who}, {one.look}", one.sex) for one in desk.state.series.cast]
    roles = give_roles(desk.persona, cast, [_guest(desk, episode, name) for name in episode.guests])
    made = []
    for number, text in enumerate(texts, 1):
        names = [*regulars, *episode.guests]
        lines, episode.quote = cast_lines(text, desk.persona, episode.quote, names, roles)
        view = _view(desk, episode, beat, text, [line.speaker for line in lines if line.speaker])
        made.append(
            Passage(
                text=text,
                lines=lines,
                scene=_worded(view, desk, episode.sky),
                story=desk.state.story,
                title=episode.title or "",
                opens_story=not episode.opened,
                closes_story=over and number == len(texts),
                view=view,
            )
        )
        episode.opened = True
    if not episode.pending:
        episode.quote = None  # One lost closing mark must not give the narration away.
    return made
