"""The suggestions of one channel, from the gate until the teller has used them."""

import json
import logging
import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from daemon.api.commands import CHAT, ChatDecision, Decision, Refused
from stages.story.inbox import MAX_SUGGESTION_CHARACTERS
from stages.story.protocol import Teller
from stages.story.words import one_line

log = logging.getLogger(__name__)

_NOTE = "suggestions"


class Suggestion(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    text: str
    sender: str
    credit: str = ""
    """The chat name to show, if it has passed the gate."""
    message: str = ""
    """The chat's id for the message that it came in."""
    stage: Literal["held", "ready", "given", "withdrawn"]
    """The teller has those that are given, and still has those that are withdrawn."""
    due_at: float = Field(default=float("-inf"), exclude=True)

    @property
    def as_given(self) -> str:
        return one_line(self.text, MAX_SUGGESTION_CHARACTERS)


_STORED = TypeAdapter(list[Suggestion])


def _queued(saved: str) -> list[str]:
    return list(json.loads(saved).get("suggestions", ()))


class Suggestions:
    """Oldest first. `saved` is always the state of one of the channel's tellers."""

    def __init__(self) -> None:
        self._all: list[Suggestion] = []

    def _at(self, *stages: str) -> list[Suggestion]:
        return [each for each in self._all if each.stage in stages]

    @property
    def held(self) -> list[Suggestion]:
        return self._at("held")

    @property
    def waiting(self) -> list[Suggestion]:
        return self._at("held", "ready")

    @property
    def any_withdrawn(self) -> bool:
        return bool(self._at("withdrawn"))

    @property
    def notes(self) -> dict[str, str]:
        return {_NOTE: _STORED.dump_json(self._all).decode()} if self._all else {}

    def restore(self, notes: Mapping[str, str]) -> None:
        """The stored ones go before any that came while the store could not be read."""
        try:
            self._all[:0] = _STORED.validate_json(notes.get(_NOTE, "[]"))
        except ValidationError:
            log.warning("the stored list of waiting suggestions cannot be read, and is dropped")

    def add(self, suggestion: Suggestion) -> None:
        self._all.append(suggestion)

    def decide(self, decision: Decision) -> None:
        found = next((each for each in self.held if each.id == decision.id), None)
        if found is None:
            raise Refused("no suggestion with this id is waiting; it may have been decided", 404)
        if decision.action == "approve":
            found.stage, found.due_at = "ready", float("-inf")
        else:
            self._all.remove(found)

    def decide_in_chat(self, decision: ChatDecision) -> bool:
        """False if it is about none, as most bans and deletions are."""
        meant = [each for each in self._all if _is_meant(each, decision)]
        if decision.action == "approve":
            # Of several, the moderator may not have seen the one that would be chosen.
            if len(held := [each for each in meant if each.stage == "held"]) != 1:
                raise Refused(f"{len(held)} such suggestions wait; reply to the one you mean", 409)
            self.decide(Decision(action="approve", id=held[0].id))
            return True
        for each in meant:
            if each.stage in ("held", "ready"):
                self._all.remove(each)
            else:
                each.stage = "withdrawn"
        return bool(meant)

    def withdraw_accepted(self) -> None:
        """All but those that a moderator has yet to see."""
        self._all = [each for each in self._all if each.stage != "ready"]
        for each in self._at("given"):
            each.stage = "withdrawn"

    def give(self, take: Callable[[str], bool], now: float) -> list[Suggestion]:
        """Offer the teller those that are due, until it takes no more."""
        given = []
        for each in self._at("ready"):
            if each.due_at <= now:
                if not take(each.text):
                    break
                # The teller keeps the same words once. Doing likewise makes its bound ours.
                for twin in self._at("given"):
                    if twin.as_given == each.as_given:
                        self._all.remove(twin)
                each.stage = "given"
                given.append(each)
        return given

    def forget_used(self, tellers: Iterable[Teller]) -> None:
        if self._at("given", "withdrawn"):
            queued = {text for teller in tellers for text in _queued(teller.save())}
            self._all = [
                each
                for each in self._all
                if each.stage in ("held", "ready") or each.as_given in queued
            ]

    def without_withdrawn(self, saved: str) -> str:
        if not (gone := {each.as_given for each in self._at("withdrawn")}):
            return saved
        kept = [text for text in _queued(saved) if text not in gone]
        return json.dumps(json.loads(saved) | {"suggestions": kept})


def _is_meant(suggestion: Suggestion, decision: ChatDecision) -> bool:
    if decision.message:
        return suggestion.message == decision.message
    if decision.name:
        return decision.name == suggestion.id or CHAT + decision.name == suggestion.sender
    return suggestion.sender.startswith(CHAT)
