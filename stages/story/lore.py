"""What is known about a character, and is told to the model only when the story touches on it."""

from collections.abc import Callable, Iterable
from typing import Annotated

from pydantic import Field, StringConstraints

from stages.chunking.sentences import split_sentences
from stages.settings import Settings
from stages.story.words import has_phrase, one_line

MAX_ENTRIES = 1000
MAX_KEYS = 64
MAX_KEY_CHARACTERS = 80
MAX_TEXT_CHARACTERS = 2000
_SHORTEST_ENTRY = 40

_Key = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_KEY_CHARACTERS)
]


class Lore(Settings):
    """One entry of a character's lore."""

    text: str = Field(min_length=1, max_length=MAX_TEXT_CHARACTERS)
    """What the model is told."""
    keys: tuple[_Key, ...] = Field(default=(), max_length=MAX_KEYS)
    """Words that bring it up. With none, it always applies."""
    also: tuple[_Key, ...] = Field(default=(), max_length=MAX_KEYS)
    """If there are any, one of these must come up as well."""
    case_sensitive: bool = False
    """The keys match only with the capitals that they have here."""

    def applies(self, text: str) -> bool:
        return all(
            any(has_phrase(text, key, self.case_sensitive) for key in keys)
            for keys in (self.keys, self.also)
            if keys
        )


def triggered(
    entries: Iterable[Lore],
    cue: str,
    characters: int,
    known: str = "",
    blocks: Callable[[str], bool] = lambda text: False,
) -> list[str]:
    """The texts that `cue` brings up, cut to `characters` in all. Those with keys come first.

    An entry whose beginning is in `known` has been given already, and one that `blocks` refuses
    is left out.
    """
    found = []
    for entry in sorted(entries, key=lambda entry: not entry.keys):
        if characters < _SHORTEST_ENTRY:
            break
        text = one_line(entry.text, MAX_TEXT_CHARACTERS) if entry.applies(cue) else ""
        text = text and beginning(text, characters)
        if text and text[:_SHORTEST_ENTRY] not in known and not blocks(text):
            found.append(text)
            characters -= len(text)
    return found


def beginning(text: str, characters: int) -> str:
    """As many whole sentences as fit, else as many words."""
    kept = ""
    for sentence in split_sentences(text[: 2 * characters]):
        if len(longer := f"{kept} {sentence}".strip()) > characters:
            break
        kept = longer
    return kept or one_line(text, characters)
