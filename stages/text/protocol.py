"""What a text backend is asked, and what it gives."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from stages.backend import ModelSpec


class TextSpec(ModelSpec):
    """One entry of `models.text`."""

    context_tokens: int = Field(default=2048, ge=128)
    """The window for a prompt and its reply. The model's own limit applies if it is lower."""
    starts_in_reasoning: bool = False
    """Replies begin inside a reasoning block, with no opening tag."""
    reasoning_tokens: int = Field(default=0, ge=0)
    """Extra tokens for each reply, for a model that reasons before it writes."""
    cache_tokens: int = Field(default=16384, ge=0)
    """Tokens that all channels' caches may hold together. Past this, the idlest is evicted."""
    cache_slots: int = Field(default=8, ge=1, le=1024)
    """How many channels keep a cache at one time."""
    prefill_chunk: int = Field(default=128, ge=1)
    """Prompt tokens read in one step. More is quicker on a GPU and takes more memory."""
    batch: int = Field(default=4, ge=1, le=16)
    """How many channels a tuned model writes for in one pass over its weights."""
    guesser: str | None = "auto"
    """A far smaller model with the same tokenizer, which guesses ahead so that a tuned model
    writes sooner. `auto` has one for SmolLM2-1.7B only, and `null` is none."""


@dataclass(frozen=True)
class Exchange:
    """An earlier request, and the reply that was kept."""

    request: str
    reply: str


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.8
    """Zero is greedy."""
    top_p: float = 0.95
    top_k: int = 50
    """Zero is off."""
    min_p: float = 0.0
    repetition_penalty: float = 1.0
    no_repeat_ngram: int = 0
    """Forbids a run of this many tokens that the story's replies already hold. Zero is off."""


@dataclass(frozen=True)
class TextJob:
    """One turn of a story. It is complete in itself: a cache only makes it quicker.

    To fit its window, a backend drops the oldest of `history`. Every string is plain text,
    never chat-template tokens.
    """

    slot: str
    """Whose cache to use: the channel's name. An empty name keeps no cache."""
    system: str
    request: str
    history: tuple[Exchange, ...] = ()
    opening: str = ""
    """Words that the reply should begin with. What a backend yields is the whole reply, so one
    that can prefill yields these first, and one that cannot may just ask for them."""
    target_tokens: int = 80
    """The reply ends at the first sentence end after this many tokens."""
    min_tokens: int = 0
    """The end-of-text token is masked until then, where the backend can do that."""
    max_tokens: int = 160
    sampling: Sampling = Sampling()
    seed: int = 0
    compare: tuple[str, ...] = ()
    """With these, nothing is written and no backend is asked. The reply says how near in meaning
    each is to `request`: numbers up to 1, with spaces between. It is empty if that is unknown."""
    banned: tuple[str, ...] = ()
    """Phrases to keep out of the reply, in any case, between word boundaries. A backend does what
    it can, so this is a matter of style and no part of moderation."""
    until: str = ""
    """A regular expression. The reply ends once what follows its opening holds a match."""


class TextBackend(Protocol):
    def generate(self, job: TextJob) -> Generator[str, None, None]:
        """Yield the reply in pieces of whole characters, which may be empty.

        The caller may close it early. If the backend has a `batch_size`, that many replies may be
        open together, and each is asked for a piece in turn.
        """
