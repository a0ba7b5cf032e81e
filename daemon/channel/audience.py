"""What the audience may put into a story, and how often."""

import asyncio
import math
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from daemon.api.commands import CHAT, Refused
from daemon.channel.gate import Gate
from daemon.channel.suggestions import Suggestion, Suggestions
from daemon.config.sections.audience import AudienceSettings
from stages.moderation.contacts import contact_in
from stages.runtime.wording import wording

_MAX_SENDERS = 1024
_GATE_S, _WAKING_GATE_S = 5.0, 25.0
_MAX_FACT_CHARS = 200
# Checking costs the event loop time, so refused suggestions have a limit too, far above the other.
_TRIES_AT_ONCE = 4
_TRIES_PER_TURN = 10


@dataclass
class _Allowance:
    """A token bucket."""

    burst: int
    every_s: float
    _full_at: float = float("-inf")

    def wait_s(self, now: float) -> float:
        return max(0.0, self._full_at - now - (self.burst - 1) * self.every_s)

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self.every_s

    def give_back(self) -> None:
        self._full_at -= self.every_s


class SuggestionLimit:
    """Each pair is how many may come at once, and then the seconds from one to the next."""

    def __init__(
        self, each: tuple[int, float] = (3, 20), everyone: tuple[int, float] = (10, 5)
    ) -> None:
        self._each = _Allowance(*each)
        self._everyone = _Allowance(*everyone)
        self._senders: OrderedDict[str, _Allowance] = OrderedDict()

    def admit(self, sender: str, now: float) -> float:
        """Return 0 and count the suggestion, or return how long the sender must wait."""
        own = self._senders.get(sender) or replace(self._each)
        if wait_s := max(own.wait_s(now), self._everyone.wait_s(now)):
            return wait_s
        own.spend(now)
        self._everyone.spend(now)
        self._senders[sender] = own
        self._senders.move_to_end(sender)
        if len(self._senders) > _MAX_SENDERS:
            self._senders.popitem(last=False)
        return 0.0

    def give_back(self, sender: str) -> None:
        """Undo one `admit` that returned 0."""
        self._everyone.give_back()
        if own := self._senders.get(sender):
            own.give_back()


def _admit(limit: SuggestionLimit, sender: str, what: str) -> None:
    if wait_s := limit.admit(sender, asyncio.get_running_loop().time()):
        raise Refused(f"too many {what}; try again in {math.ceil(wait_s)} s", 429)


class Audience:
    def __init__(self, gate: Gate, settings: AudienceSettings) -> None:
        self.suggestions = Suggestions()
        self._gate = gate
        self._set(settings)

    def reconfigure(self, settings: AudienceSettings) -> None:
        if settings != self._settings:
            self._set(settings)

    def _set(self, settings: AudienceSettings) -> None:
        self._settings = settings
        rates = (
            (settings.sender_burst, settings.sender_every_s),
            (settings.total_burst, settings.total_every_s),
        )
        self._turns = SuggestionLimit(*rates)
        self._tries = SuggestionLimit(
            *((burst * _TRIES_AT_ONCE, every_s / _TRIES_PER_TURN) for burst, every_s in rates)
        )

    async def suggest(self, text: str, sender: str, message: str = "") -> None:
        """Add it to `suggestions`, or raise `Refused`, which costs the sender no turn."""
        turns = self._turns
        _admit(turns, sender, "suggestions")
        added = False
        try:
            _admit(self._tries, sender, "refused suggestions")
            added = await self._add(text, sender, message)
        finally:
            if not added:
                turns.give_back(sender)

    async def _add(self, text: str, sender: str, message: str) -> bool:
        """False if the same words are waiting already."""
        suggestion = Suggestion(text=" ".join(text.split()), sender=sender, stage="ready")
        if not any(map(str.isalnum, suggestion.as_given)):
            raise Refused("text: a suggestion needs at least one word")
        # The teller drops markup, which can join what the markup kept apart.
        for each in {suggestion.text, suggestion.as_given}:
            if contact := contact_in(each):
                raise Refused(f"a suggestion may not hold {contact}", 422)
            await self._moderated(each, "suggestion")
        if sender.startswith(CHAT):
            suggestion.credit = await self._credit(sender.removeprefix(CHAT))
            suggestion.message = message
            suggestion.due_at = asyncio.get_running_loop().time() + self._settings.chat_delay_s
        waiting = self.suggestions.waiting
        if len(waiting) >= self._settings.max_waiting:
            raise Refused("the story has enough suggestions waiting; try again later", 429)
        if any(each.text == suggestion.text for each in waiting):
            return False
        if self._settings.approval:
            suggestion.stage = "held"
        self.suggestions.add(suggestion)
        return True

    async def _credit(self, name: str) -> str:
        """The name if it may be shown. An idea is not refused for its author's name."""
        if not (contact_in(name) or self._gate.blocks_name(name)):
            with suppress(Refused):
                await self._moderated(name.replace("_", " "), "name")
                return name
        return ""

    def hand_over(self, take: Callable[[str], bool], language: str = "") -> list[str]:
        """Give the teller what it has room for. Returns a notice for the screen for each."""
        given = self.suggestions.give(take, asyncio.get_running_loop().time())
        # The blocklist may have grown while they waited.
        names = ("" if self._gate.blocks_name(each.credit) else each.credit for each in given)
        words = wording(language)
        return [words.idea_from.format(name=name) if name else words.idea for name in names]

    async def fact(self, value: str) -> str:
        """The value as the teller may have it. Raises `Refused`."""
        return await self._moderated(value[:_MAX_FACT_CHARS], "fact")

    async def _moderated(self, text: str, source: str) -> str:
        text = " ".join(text.split())
        asleep = any(each.asleep for each in (self._gate.judge, self._gate.classifier) if each)
        try:
            async with asyncio.timeout(_WAKING_GATE_S if asleep else _GATE_S):
                if await self._gate.passes(text, source):
                    return text
        except TimeoutError:
            raise Refused("moderation is not available; try again later", 429) from None
        raise Refused("moderation refused this text", 422)
