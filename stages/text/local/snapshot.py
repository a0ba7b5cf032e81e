"""A model's state after some tokens. A snapshot never changes: calls work on a fork of it."""

from dataclasses import dataclass

from stages.faults import Fault
from stages.text.local.engine import Cache
from stages.text.local.prompt import Tokens, common_length


@dataclass(frozen=True, eq=False)
class Snapshot:
    tokens: Tokens
    cache: Cache
    fingerprint: int

    @classmethod
    def take(cls, tokens: Tokens, cache: Cache) -> "Snapshot":
        return cls(tokens, cache.fork(), cache.fingerprint())

    def verify(self) -> None:
        if self.cache.fingerprint() != self.fingerprint:
            raise Fault("stale_cache", "a cache no longer holds the state that was stored in it")

    def usable(self, prompt: Tokens) -> int:
        """How many tokens of the prompt this spares the model."""
        length = common_length(self.tokens, prompt)
        return length if length == len(self.tokens) or self.cache.can_crop else 0

    def resume(self, length: int) -> Cache:
        self.verify()
        return self.cache.fork(forget=len(self.tokens) - length)
