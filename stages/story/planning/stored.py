"""Opens a stored state, whichever teller left it, and hands one on to the template teller."""

import hashlib
import json
from contextlib import suppress

from stages.story import state as templates
from stages.story.persona import Persona
from stages.story.planning.state import State

_KEPT_SERIES = "planner"


def premise_digest(persona: Persona) -> str:
    return hashlib.sha256(ascii((persona.premise, persona.language)).encode()).hexdigest()


def _fields(saved: str | None) -> dict[str, object]:
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(saved or ""), dict):
            return data
    return {}


def planner_state(saved: str | None) -> State | None:
    """The planner's own state, or the one that was put by while the template teller told."""
    data = _fields(saved)
    with suppress(ValueError):
        if data.get("kind") == "planner":
            return State.model_validate(data)
        if _KEPT_SERIES in data:
            return State.model_validate(data[_KEPT_SERIES])
    return None


def is_planners(saved: str | None) -> bool:
    return _fields(saved).get("kind") == "planner"


def with_series(saved: str, state: State) -> str:
    """The template teller's state, with the planner's put by in it."""
    return json.dumps(_fields(saved) | {_KEPT_SERIES: state.model_dump(mode="json")})


def restore(saved: str | None, persona: Persona) -> State:
    """From the template teller come the story's number, the cast's names, and what is waiting."""
    own = planner_state(saved)
    if own and is_planners(saved):
        return own
    old, state = templates.restore(saved), own or State(premise=premise_digest(persona))
    state.story = old.story + bool(old.current and old.current.opened)
    state.suggestions, state.facts = old.suggestions, _untold(old.facts)
    state.current = state.upcoming = None
    if old.premise == state.premise and old.told and not own:
        named = (name for name in old.cast if name[:1].isupper())
        state.inherited = [name for name in named if name not in persona.premise]
    return state


def for_templates(state: State, persona: Persona) -> str:
    story = state.story + bool(state.current and state.current.opened)
    return templates.State(
        story=story,
        premise=premise_digest(persona),
        suggestions=state.suggestions,
        facts=_untold(state.facts),
    ).model_dump_json()


def _untold(facts: dict[str, templates.LiveFact]) -> dict[str, templates.LiveFact]:
    """Each teller counts turns in its own way, so a fact forgets when it was last told."""
    return {name: templates.LiveFact(value=fact.value) for name, fact in facts.items()}
