"""The few words that storycast itself shows or says to an audience, in the channel's language."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import langcodes
import yaml

_SAME_LANGUAGE = 9


@dataclass(frozen=True)
class Wording:
    """Names in braces are filled in with `str.format`."""

    paused: str = "Paused"
    rerun: str = "Rerun"
    shortly: str = "The story will go on shortly"
    about_to_begin: str = "A story is about to begin"
    waking: str = "Waking the storyteller"
    writing: str = "Writing"
    idea_from: str = "An idea from {name} was taken"
    idea: str = "An idea from the audience was taken"
    back_to_title: str = "Now back to {title}. This is where we left it:"
    back: str = "Now back to our story. This is where we left it:"
    story: str = "Story {number}"
    told_on: str = "Told on {channel}"
    the_end: str = "The end"
    unfinished: str = "Unfinished"
    off_air: str = "Off the air"
    back_at: str = "Back at {time}"
    starts_at: str = "Starts at {time}"
    read_aloud: str = "A book, read aloud"


ENGLISH = Wording()


@lru_cache(maxsize=1)
def translations() -> dict[str, Wording]:
    table = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {language: Wording(**words) for language, words in table.items()}


@lru_cache(maxsize=256)
def wording(language: str) -> Wording:
    """`ENGLISH` where there is no translation. `language` is a standard tag, or empty."""
    if language.partition("-")[0] in ("", "en") or not langcodes.tag_is_valid(language):
        return ENGLISH
    found = langcodes.closest_supported_match(language, [*translations()], _SAME_LANGUAGE)
    return translations()[found] if found else ENGLISH
