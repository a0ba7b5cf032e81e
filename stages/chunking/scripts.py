"""What the chunker knows about writing systems."""

from functools import lru_cache

import regex

_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3001-\u303f\uff01-\uff60]")
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_SECONDS = (
    # Decomposed accents and Hangul take no longer than composed ones.
    (regex.compile(r"[\u0300-\u036f\u1160-\u11ff\u3099\u309a]"), 0.0),
    (regex.compile(r"\p{Han}"), 0.23),
    (regex.compile(r"[\p{Hangul}\p{Ethiopic}]"), 0.18),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}ー]"), 0.13),
    (regex.compile(r"\d"), 0.25),
    # These leave most vowels unwritten.
    (regex.compile(r"[\p{Arabic}\p{Hebrew}]"), 0.09),
    (regex.compile(r"[\p{Sentence_Terminal}…]"), 0.2),
    (regex.compile(r"[,;:—，、；：]"), 0.15),
    (regex.compile(r"[\p{L}\p{M} ]"), 0.062),
)


@lru_cache(maxsize=8192)
def char_seconds(char: str) -> float:
    return next((seconds for kind, seconds in _SECONDS if kind.match(char)), 0.0)


def is_wide(char: str) -> bool:
    """Chinese and Japanese, which put no space between words or sentences."""
    return _WIDE.match(char) is not None


def is_unspaced(char: str) -> bool:
    """Any script with no space between words."""
    return is_wide(char) or _UNSPACED.match(char) is not None
