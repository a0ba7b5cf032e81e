"""The `moderation` section of the config file."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from stages.backend import ModelSpec
from stages.moderation.default_list import listed_language
from stages.moderation.words import entry_words
from stages.settings import Settings


def _has_words(entry: str) -> str:
    if not entry_words(entry):
        raise ValueError(f"{entry!r} has no letter, digit or emoji to match; remove it")
    return entry


_Entry = Annotated[str, StringConstraints(max_length=200), AfterValidator(_has_words)]


class ClassifierSpec(ModelSpec):
    """One entry of `moderation.classifier`."""

    threshold: float = Field(default=0.5, gt=0, le=1)
    """Text that scores this much or more is refused."""
    labels: tuple[str, ...] = ()
    """The model's labels that mean "refuse". By default, all but those like `neutral` or `safe`."""

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.backend == "transformers" and not self.model:
            raise ValueError("set `model` to the hub name or folder of a text classifier")
        return self


class ModerationSettings(Settings):
    blocklist: tuple[_Entry, ...] = Field(default=(), max_length=50_000)
    """Words and phrases that never air."""
    default_blocklist: bool = True
    """Also refuse a ready-made list of obscenities and slurs."""
    languages: tuple[Annotated[str, AfterValidator(listed_language)], ...] = ()
    """Languages whose default lists are added to the English one, as codes such as `de`."""
    allow: tuple[_Entry, ...] = Field(default=(), max_length=50_000)
    """Words to take off the default list, and phrases inside which a blocked word may stand."""
    judge: bool = True
    """Hold each channel to its `rating` by meaning. With false, only words are looked at."""
    classifier: tuple[ClassifierSpec, ...] = ()
    """Models that score each sentence, in order of preference. By default there is none."""
