"""Has a far smaller model guess the next tokens, so that the writer checks several in one pass.

A large model on a CPU spends its time fetching weights, and a few more tokens add little to that.
Every token is still the sampler's pick from the writer's own logits: a bad guess costs only time.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from stages.backend import Floats
from stages.text.local.clone import Clone
from stages.text.local.engine import Cache, CheckingEngine
from stages.text.local.prompt import Tokens, common_length
from stages.text.local.sampler import Sampler, check_logits
from stages.text.local.snapshot import Snapshot

_MOST_GUESSES = 5
# By the chance that every guess so far is right.
_WORTH_ANOTHER = 0.4
_WORTH_CHECKING = 0.15


@dataclass(frozen=True)
class _Checked:
    """A step that the writer has already taken."""

    before: Cache
    token: int
    logits: Floats
    after: Cache


class Guessing:
    """For one reply."""

    def __init__(
        self,
        writer: Clone,
        guesser: Clone,
        prompt: Tokens,
        sampler: Sampler,
        stops: set[int],
        progress: Callable[[str], None],
    ) -> None:
        self._writer = writer
        self._guesser = guesser
        self._prompt = prompt
        self._sampler = sampler
        self._stops = stops
        self._ahead: deque[_Checked] = deque()
        self._read: Tokens = ()
        _, self._cache, _ = guesser.prefill(prompt, set(), progress)

    def step(self, reply: Sequence[int], cache: Cache) -> tuple[Floats, Cache]:
        """The writer's step over the last token of `reply`, which the sampler has just picked."""
        ahead = self._ahead
        if not (ahead and ahead[0].before is cache and ahead[0].token == reply[-1]):
            ahead.clear()
            tokens = [reply[-1], *self._guess(reply)]
            rows, last = cast(CheckingEngine, self._writer.engine).check(tokens, cache)
            for place, (token, logits) in enumerate(zip(tokens, rows, strict=True), 1):
                ahead.append(_Checked(cache, token, logits, last.fork(len(tokens) - place)))
                cache = ahead[-1].after
        taken = ahead.popleft()
        return taken.logits, taken.after

    def keep(self, slot: str) -> None:
        """Spare the guesser what it has read, in the slot's next turn."""
        snapshot = Snapshot.take((*self._prompt, *self._read), self._cache)
        self._guesser.slots.commit(slot, [snapshot])

    def _guess(self, reply: Sequence[int]) -> list[int]:
        known = common_length(self._read, tuple(reply[:-1]))
        self._cache = self._cache.fork(forget=len(self._read) - known)
        self._read, unread = self._read[:known], reply[known:]
        guesses: list[int] = []
        chance = 1.0
        while chance >= _WORTH_ANOTHER and len(guesses) < _MOST_GUESSES:
            logits, self._cache = self._guesser.engine.forward(unread, self._cache)
            self._read = (*self._read, *unread)
            check_logits(logits)
            token, sureness = self._sampler.guess(logits, self._stops)
            guesses.append(token)
            chance, unread = chance * sureness, [token]
        self._sampler.forget(len(guesses))
        return guesses if chance >= _WORTH_CHECKING else guesses[:-1]
