"""Turns each passage into a shot, and varies the framing as a picture book does."""

import zlib
from collections.abc import Sequence

from stages.image.protocol import Figure, Framing, Shot
from stages.image.sketch.scene import find_things
from stages.image.sketch.whereabouts import locate
from stages.segment import InView, Passage, Person
from stages.story.persona import Character, Persona
from stages.story.voices import narration
from stages.story.words import bare, has_phrase, mentions
from stages.story.world import build_world

_RANKS = 12
"""As many as the sketch painter has colours for clothes."""


def named_in(text: str, cast: Sequence[Character]) -> tuple[Person, ...]:
    looks = {one.name: one.look or one.who for one in cast}
    names = dict.fromkeys(name for *_, name in mentions(text, [*looks]))
    return tuple(Person(name, looks[name]) for name in names)


class Camera:
    """One channel's. It remembers the last shot, and the few guests who were seen last."""

    def __init__(self) -> None:
        self._last: Shot | None = None
        self._guests: dict[str, int] = {}
        self._cast: tuple[Persona, tuple[Character, ...]] | None = None

    def shoot(self, passage: Passage, persona: Persona) -> Shot:
        if passage.opens_story:
            self._last = None
        view = passage.view or self._read(passage, persona)
        cast = self._whole_cast(persona) if passage.view else persona.cast
        members = {one.name: (rank, one) for rank, one in enumerate(cast)}
        speakers = {line.speaker for line in passage.lines}
        who = []
        for person in self._present(view, speakers):
            rank, member = members.get(person.name) or (self._rank(person.name, len(cast)), None)
            look = person.look
            if member and persona.cast and member.who not in look:
                # A look may be clothes alone, and then only `who` says what wears them.
                look = f"{look}. {member.who}"
            picture = member.picture if member else None
            who.append(
                Figure(person.name, look, person.sex, person.name in speakers, rank, picture)
            )
        named = view.place or narration(passage.text)
        backdrops = sorted(persona.backdrops, key=lambda each: -len(each.place))
        backdrop = next((b.picture for b in backdrops if has_phrase(named, bare(b.place))), None)
        self._last = Shot(
            view.place, view.indoors, tuple(who), view.action, view.things,
            self._framing(view, any(one.speaks for one in who)),
            f"{persona.scenery}. {persona.premise}", backdrop, narration(passage.text),
        )  # fmt: skip
        return self._last

    def _present(self, view: InView, speakers: set[str | None]) -> tuple[Person, ...]:
        """Those of the last shot stay if nobody is named, or to listen to a lone speaker."""
        last = self._last or Shot()
        before = tuple(Person(one.name, one.look, one.sex) for one in last.who)
        if len(view.who) == 1 and view.who[0].name in speakers and view.place == last.place:
            return (*view.who, *(one for one in before if one.name not in speakers))[:2]
        return view.who or before

    def _rank(self, name: str, cast: int) -> int | None:
        """One that nobody else has. The name chooses it, so a restart seldom changes it."""
        if cast >= _RANKS:
            return None
        rank = self._guests.pop(name, -1)
        if rank < cast:
            while len(self._guests) >= _RANKS - cast:
                del self._guests[next(iter(self._guests))]
            start = zlib.crc32(name.encode(errors="replace"))
            ranks = (cast + (start + step) % (_RANKS - cast) for step in range(_RANKS))
            rank = next(each for each in ranks if each not in self._guests.values())
        self._guests[name] = rank
        return rank

    def _whole_cast(self, persona: Persona) -> tuple[Character, ...]:
        """The configured cast, or else those whom the premise names."""
        if not self._cast or self._cast[0] is not persona:
            self._cast = (persona, build_world(persona).cast)
        return self._cast[1]

    def _read(self, passage: Passage, persona: Persona) -> InView:
        """A book gives no account, so its place stays until its words bring another."""
        told, last = narration(passage.text), self._last or Shot()
        where = locate(told)
        place = where.phrase if where.certain or not last.place else last.place
        own = mentions(told, [each.place for each in persona.backdrops])
        who = named_in(told, persona.cast)
        return InView(own[-1][2] if own else place, who=who, things=tuple(find_things(told)))

    def _framing(self, view: InView, spoken: bool) -> Framing:
        last = self._last
        if not last or view.place != last.place:
            return "wide"
        if view.things and view.things[0] not in last.things and last.framing != "insert":
            return "insert"
        if spoken and last.framing != "close":
            return "close"
        return "wide" if last.framing == "medium" else "medium"
