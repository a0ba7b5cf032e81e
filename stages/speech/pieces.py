"""Cuts a line into pieces that any voice can take in one call."""

import regex

MAX_CHARACTERS = 300

_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}]")
_SPEAKABLE = regex.compile(r"[\p{L}\p{N}]")
# Best first: after a sentence, a clause, a word.
_CUTS = (
    regex.compile(r"[.!?…।॥؟][\"'”’»)]*\s|[。！？][」』”]*"),
    regex.compile(r"[,;:—–،]\s|[，、；：]"),
    regex.compile(r"\s"),
)
_CHARACTER = regex.compile(r"\X")


def _cut(text: str) -> int:
    window = text[:MAX_CHARACTERS]
    for pattern in _CUTS:
        if ends := [match.end() for match in pattern.finditer(window, MAX_CHARACTERS // 4)]:
            return ends[-1]
    return [match.start() for match in _CHARACTER.finditer(window)][-1] or MAX_CHARACTERS


def speakable_pieces(text: str) -> list[str]:
    """Pieces with only symbols are left out."""
    text = " ".join(_UNPRINTABLE.sub(" ", text).split())
    pieces = []
    while text:
        end = _cut(text) if len(text) > MAX_CHARACTERS else len(text)
        pieces.append(text[:end].strip())
        text = text[end:].lstrip()
    return [piece for piece in pieces if _SPEAKABLE.search(piece)]
