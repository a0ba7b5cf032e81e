"""Tells story text from garbage by the text alone, in any language and script."""

from itertools import pairwise

import regex

from stages.faults import Fault

_TAIL_CHARS = 1500
# A cry can be long ("Noooooooo") and a ruled line longer.
_RUN = regex.compile(r"([\p{L}\p{M}\p{N}])\1{29}|(.)\2{119}", regex.DOTALL)
# Back to back: a sound, a phrase or whole sentences. A refrain has other words in between.
_LOOP = regex.compile(r"(.{2,7})\1{15}|(.{8,59})\2{4}|(.{60,400})\3{2}", regex.DOTALL)
_RULE = regex.compile(r"([-=_*~#.…—─])(?: ?\1){2,}")
_UNREADABLE = regex.compile(r"[\ufffd\p{Co}\p{Cs}\p{Cc}--\s]", regex.V1)
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_CASED_WORD = regex.compile(r"\S*[\p{Ll}\p{Lu}]\S*")
_MANGLED = regex.compile(r"\p{Ll}{2}\p{Lu}|\p{Ll}\d+\p{L}|[{}\\|=<>^$@]|\p{L}[_(\[;]\p{L}")
_CONSONANTS = regex.compile(r"[b-df-hj-np-tvxz]{4}", regex.IGNORECASE)
_STOP = regex.compile(r"\p{L}(?:[\p{Terminal_Punctuation}…]+[\s\p{Quotation_Mark}]| ?\n)")
# Japanese and Korean mix their scripts with Han, so these count as one.
_SCRIPTS = regex.compile(
    r"(\p{Latin}+)|([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+)|(\p{Cyrillic}+)|(\p{Greek}+)"
    r"|(\p{Arabic}+)|(\p{Hebrew}+)|(\p{Thai}+)|(\p{Devanagari}+)"
)


def _share(pattern: regex.Pattern[str], words: list[str]) -> float:
    return sum(pattern.search(word) is not None for word in words) / len(words)


def _gibberish(text: str) -> str | None:
    unreadable = len(_UNREADABLE.findall(text))
    if unreadable >= 3 and unreadable > len(text) / 50:
        return "it holds unreadable characters"
    marks = "".join(_RULE.sub("", text).split())
    if len(marks) >= 80 and len(_LETTER.findall(marks)) < len(marks) / 3:
        return "it is mostly symbols and digits"
    scripts = [match.lastindex for match in _SCRIPTS.finditer(text)]
    switches = sum(one != other for one, other in pairwise(scripts))
    if len(set(scripts)) >= 4 and switches >= max(12, len(scripts) / 4):
        return "it jumps between scripts"
    words = _CASED_WORD.findall(text)
    if len(words) >= 16 and _share(_MANGLED, words) > 0.4:
        return "its words are mixed with code and capitals"
    if len(words) >= 24 and _share(_CONSONANTS, words) > 0.45:
        return "its words cannot be pronounced"
    # Even a breathless sentence repeats its small words. Tokens drawn at random do not.
    unbroken = len(words) >= 50 and len(_STOP.findall(text)) <= len(words) / 25
    if unbroken and len(set(words)) > 0.97 * len(words):
        return "it is a list of unrelated words"
    return None


def check_partial(text: str) -> None:
    """Raise `Fault` if a reply, finished or not, has turned to garbage."""
    text = text[-_TAIL_CHARS:]
    if run := _RUN.search(text):
        raise Fault("character_run", f"the reply repeats the character {run[0][0]!r}")
    if loop := _LOOP.search(" ".join(_RULE.sub(" ", text).split())):
        raise Fault("repetition", f"the reply loops on {loop[0][:60]!r}")
    if reason := _gibberish(text):
        raise Fault("gibberish", f"the reply is not language: {reason}")


def check_reply(text: str, opening: str = "") -> None:
    """Raise `Fault` unless a finished reply has words of its own and no garbage."""
    for end in range(len(text), 0, -_TAIL_CHARS // 2):
        check_partial(text[:end])
    if not any(character.isalnum() for character in text.removeprefix(opening.strip())):
        raise Fault("empty_reply", "the reply has no story text")
