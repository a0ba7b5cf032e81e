"""Keeps out of the prompt what would fail every reply that took it up."""

import logging
from collections.abc import Callable

import regex

from stages.faults import Fault
from stages.story.persona import Persona
from stages.story.world import build_world
from stages.text.checks import check_partial

_CLAUSE_END = regex.compile(r"(?<=[.!?;,])\s+|(?<=[。！？；，])")
_log = logging.getLogger(__name__)


def without_blocked(channel: str, persona: Persona, blocks: Callable[[str], bool]) -> Persona:
    """A blocked name or place would come up in nearly every scene, and silence the channel."""
    world = build_world(persona)
    about_cast = (text for one in world.cast for text in (one.name, one.who))
    if not any(map(blocks, (persona.premise, *about_cast, *world.places))):
        return persona
    _log.warning(
        "channel %s: the blocklist refuses a part of its premise, cast or places, so stories "
        "leave that part out; to keep it, add it to `moderation.allow`",
        channel,
    )
    clauses = (clause for clause in _CLAUSE_END.split(persona.premise) if not blocks(clause))
    cast = tuple(
        one.model_copy(update={"who": ""}) if blocks(one.who) else one
        for one in world.cast
        if not blocks(one.name)
    )
    places = tuple(place for place in world.places if not blocks(place))
    return persona.model_copy(update={"premise": " ".join(clauses), "cast": cast, "places": places})


def can_open(opening: str, blocks: Callable[[str], bool]) -> bool:
    """An opening is checked as part of the reply, so audience garbage would count as a fault."""
    try:
        check_partial(opening)
    except Fault:
        return False
    return not blocks(opening)
