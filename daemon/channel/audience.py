"""What the audience may put into a story, and how often."""

import asyncio
import math
from collections import OrderedDict
from dataclasses import dataclass

from daemon.api.commands import Refused
from daemon.channel.gate import Gate

_MAX_SENDERS = 1024
_GATE_S = 5.0
_MAX_FACT_CHARS = 200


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


class SuggestionLimit:
    """Three at once and then one in 20 s for each sender; ten and then one in 5 s for all."""

    def __init__(self) -> None:
        self._everyone = _Allowance(10, 5)
        self._senders: OrderedDict[str, _Allowance] = OrderedDict()

    def admit(self, sender: str, now: float) -> float:
        """Return 0 and count the suggestion, or return how long the sender must wait."""
        own = self._senders.get(sender) or _Allowance(3, 20)
        if wait_s := max(own.wait_s(now), self._everyone.wait_s(now)):
            return wait_s
        own.spend(now)
        self._everyone.spend(now)
        self._senders[sender] = own
        self._senders.move_to_end(sender)
        if len(self._senders) > _MAX_SENDERS:
            self._senders.popitem(last=False)
        return 0.0


class Audience:
    """Each method gives the text as the teller may have it, or raises `Refused`."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._limit = SuggestionLimit()

    async def suggestion(self, text: str, sender: str) -> str:
        if not any(map(str.isalnum, text)):
            raise Refused("text: a suggestion needs at least one word")
        if wait_s := self._limit.admit(sender, asyncio.get_running_loop().time()):
            raise Refused(f"too many suggestions; try again in {math.ceil(wait_s)} s", 429)
        return await self._moderated(text, "suggestion")

    async def fact(self, value: str) -> str:
        return await self._moderated(value[:_MAX_FACT_CHARS], "fact")

    async def _moderated(self, text: str, source: str) -> str:
        text = " ".join(text.split())
        try:
            async with asyncio.timeout(_GATE_S):
                if await self._gate.passes(text, source):
                    return text
        except TimeoutError:
            raise Refused("moderation is not available; try again later", 429) from None
        raise Refused("moderation refused this text", 422)
