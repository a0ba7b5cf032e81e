"""What the daemon asks of the judge."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from stages.backend import ModelSpec

VARIABLE = "STORYCAST_JUDGE"
"""`off` does what `moderation.judge: false` does."""
ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
HEADS = {
    ENGLISH: Path(__file__).with_name("english.npz"),
    MULTILINGUAL: Path(__file__).with_name("multilingual.npz"),
}
_AND = " and "


@dataclass(frozen=True)
class RateJob:
    """The answer has the `Scores` of each text, which is read after the one before it."""

    texts: tuple[str, ...]
    language: str = "en"


def encoder_for(language: str) -> str:
    return ENGLISH if language == "en" else MULTILINGUAL


def judge_specs(languages: Iterable[str]) -> tuple[ModelSpec, ...]:
    """The list of the `rating` model."""
    if os.environ.get(VARIABLE) == "off":
        return ()
    names = sorted({*map(encoder_for, languages)})
    return (ModelSpec(backend="judge", model=_AND.join(names)),)


def encoders_of(spec: ModelSpec) -> list[str]:
    return (spec.model or ENGLISH).split(_AND)


@cache
def edition(language: str) -> str:
    """Changes whenever the judge is trained anew."""
    return hashlib.sha256(HEADS[encoder_for(language)].read_bytes()).hexdigest()[:8]
