"""Takes a story out of a teller's saved state, so that nothing of it can reach a prompt again."""

from dataclasses import replace

import regex

from stages.story import state as templates
from stages.story.planning import stored
from stages.story.planning.state import Episode, Record, State
from stages.text.protocol import Exchange

_REMINDER = regex.compile(r"(?m)^Remember: .*\n")
# Memories do not say which story they are from, so all go. Only these are known to hold none.
_TEMPLATES_KEEP = {
    "story", "premise", "cast", "casting", "turn", "used", "suggestions", "facts",
}  # fmt: skip
_PLANNER_KEEPS = _TEMPLATES_KEEP | {"inherited", "series", "laid_out", "scenes"}


def _without_reminders(history: list[Exchange]) -> list[Exchange]:
    return [replace(old, request=_REMINDER.sub("", old.request)) for old in history]


def _templates(state: templates.State, story: int, with_later: bool) -> templates.State:
    kept = templates.State(**state.model_dump(include=_TEMPLATES_KEEP))
    kept.turn += 1  # Or the same seed would tell the same story again.
    if (current := state.current) and current.opened:
        if with_later or state.story == story:
            kept.story += 1
        else:
            current.history, current.recalled = _without_reminders(current.history), []
            kept.current = current
    return kept


def _record(state: State, story: int, with_later: bool) -> Record:
    record = state.record
    if story >= state.story:
        # An episode is entered only when it is over, but the open thread may have led to it.
        return record.model_copy(update={"thread": None})
    return Record(
        episodes=[
            each
            for each in record.episodes
            if each.story < story or (each.story > story and not with_later)
        ]
    )


def _on_its_own(episode: Episode) -> Episode:
    episode.history, episode.earlier = _without_reminders(episode.history), ""
    for beat in episode.beats:
        if beat.role == "recall":
            beat.text, beat.what = "", "The story begins."
    return episode


def _planner(state: State, story: int, with_later: bool) -> State:
    kept = State(**state.model_dump(include=_PLANNER_KEEPS))
    kept.turn += 1
    kept.record = _record(state, story, with_later)
    if (current := state.current) and current.opened:
        if with_later or state.story == story:
            kept.story += 1
        else:
            kept.current = _on_its_own(current)
    return kept


def without_story(saved: str, story: int, with_later: bool) -> str:
    """For a state of the planner, or of the template teller with the planner's put by in it."""
    series = stored.planner_state(saved)
    if series and stored.is_planners(saved):
        return _planner(series, story, with_later).model_dump_json()
    kept = _templates(templates.restore(saved), story, with_later).model_dump_json()
    return stored.with_series(kept, _planner(series, story, with_later)) if series else kept
