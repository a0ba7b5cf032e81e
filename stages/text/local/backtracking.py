"""Holds back tokens that may begin a banned phrase, and takes them back if they do."""

from collections import defaultdict
from dataclasses import dataclass

from stages.backend import Floats
from stages.text.banned import Banned
from stages.text.local.decoder import Decoder
from stages.text.local.engine import Cache

_LEAST_ALLOWANCE = 64
_MOST_TRIES_AT_A_PLACE = 16
_MOST_HELD = 128


@dataclass(frozen=True)
class Step:
    """A token, and what is needed to choose another in its place."""

    place: int
    """How many tokens of the reply come before it."""
    token: int
    logits: Floats
    cache: Cache | None
    """The state before the token, if a later state cannot be cropped to give it."""

    def rewind(self, cache: Cache, place: int) -> Cache:
        """Turn the state before the token at `place` into the state before this one."""
        if place == self.place:
            return cache
        return self.cache.fork() if self.cache else cache.fork(forget=place - self.place)


class Backtracker:
    """One reply's tokens, between the sampler and the decoder."""

    def __init__(self, banned: Banned, decoder: Decoder, opening: str, budget: int) -> None:
        self._banned = banned
        self._decoder = decoder
        self._before = opening
        self._held: list[Step] = []
        self._allowance = max(budget, _LEAST_ALLOWANCE)
        self.refused: dict[int, set[int]] = defaultdict(set)
        """At each place, the tokens that led to a banned phrase."""

    def add(self, place: int, token: int, logits: Floats, cache: Cache) -> None:
        keep = self._banned.longest and not cache.can_crop
        self._held.append(Step(place, token, logits, cache.fork() if keep else None))

    def passed(self, text: str) -> None:
        """Note what the decoder made of a settled token."""
        self._before = (self._before + text)[-2 * self._banned.longest - 1 :]

    def review(self, ended: bool) -> Step | list[Step]:
        """Return the step to choose again, or else the steps that are now settled."""
        held = self._held
        settled = len(held)
        if self._banned.longest and self._allowance > 0 and 0 < len(held) < _MOST_HELD:
            tokens = [step.token for step in held]
            texts = [self._before + self._decoder.peek(*tokens[: n + 1]) for n in range(len(held))]

            def holder(character: int) -> int:
                return next((n for n, text in enumerate(texts) if len(text) > character), len(held))

            # Half a character may yet begin a phrase, or go on with one.
            text = texts[-1].rstrip("\ufffd")
            settled = len(held) if ended or text == texts[-1] else holder(len(text))
            for sighting in self._banned.sightings(text, len(self._before), ended):
                first = holder(sighting.start)
                if not sighting.phrase:
                    settled = min(settled, first)
                elif len(self.refused[held[first].place]) < _MOST_TRIES_AT_A_PLACE:
                    return self._take_back(first)
        self._held = held[settled:]
        return held[:settled]

    def _take_back(self, first: int) -> Step:
        step = self._held[first]
        self._allowance -= len(self._held) - first
        del self._held[first:]
        for place in [place for place in self.refused if place > step.place]:
            del self.refused[place]
        self.refused[step.place].add(step.token)
        return step
