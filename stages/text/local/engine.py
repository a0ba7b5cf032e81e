"""What a runtime supplies: the weights, the forward pass and the cache. All else is shared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Self

from transformers import PreTrainedTokenizerBase

from stages.backend import Floats, Runtime

WeightFault = Literal["zero_logits", "nan_logits", "weight_drift"]
DRIFT = 0.05
"""The noise of `weight_drift`, as a share of the matrix's spread."""
_OUT_OF_MEMORY = re.compile(
    r"out ?of ?memory|(can't|failed to) allocate memory|ALLOC_FAILED|bad_alloc", re.IGNORECASE
)


def is_out_of_memory(error: Exception) -> bool:
    """Each runtime says so in its own words."""
    text = f"{type(error).__name__}: {error}"
    return isinstance(error, MemoryError) or bool(_OUT_OF_MEMORY.search(text))


@dataclass(frozen=True)
class Limits:
    vocabulary: int
    positions: int | None
    ends: list[int]
    """The tokens that end a text."""


class Cache(Protocol):
    """A model's state after some tokens."""

    @property
    def can_crop(self) -> bool: ...

    def fork(self, forget: int = 0) -> Self:
        """A copy that no work on this one can change, without the last `forget` tokens."""

    def fingerprint(self) -> int:
        """A checksum of one feature at every layer, head and position."""


class Engine(Protocol):
    """A clone's forward pass. It takes its own kind of cache, and may use that up."""

    @property
    def resumes_in_chunks(self) -> bool:
        """Whether it heeds a cache when it is given several tokens at once."""

    def forward(self, tokens: Sequence[int], cache: Any) -> tuple[Floats, Cache]:
        """Return the last position's logits. `None` is the empty cache."""

    def step(self, tokens: Sequence[int], caches: Sequence[Any]) -> list[tuple[Floats, Cache]]:
        """Advance several texts by one token each."""


class CheckingEngine(Engine, Protocol):
    """A tuned model's. Its caches can be cropped."""

    def check(self, tokens: Sequence[int], cache: Any) -> tuple[Floats, Cache]:
        """Like `forward`, with a row of logits for every token."""


class Template(Protocol):
    """A loaded model."""

    tokenizer: PreTrainedTokenizerBase
    limits: Limits
    runtime: Runtime
    batch_size: int
    token_bytes: int
    """What a token takes while it is in a batch."""

    def engine(self, sample: Sequence[int]) -> Engine:
        """One that shares the weights and owns everything mutable. It may try `sample`."""

    def damage(self, fault: WeightFault) -> None:
        """Spoil weights that every engine shares, leaving their files alone."""
