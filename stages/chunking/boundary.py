"""Decides whether a sentence ends at one mark.

sentencex knows each language's abbreviations, but it reads finished text. Here it is asked about
one full stop at a time, and quotations are followed separately, since they may still be open.
"""

from collections.abc import Sequence

import regex
import sentencex

from stages.chunking.scripts import is_wide

TERMINAL = regex.compile(r"[\p{Sentence_Terminal}…։።។།\u037e]")

_LOOKAHEAD = 40
_CLOSERS = r"""[\p{Pe}\p{Pf}"'\p{So}\p{Sk}\u200d\ufe0f]"""
# The marks, then whatever closes with them: quotes, brackets, emoji, a spaced French guillemet.
_ENDING = regex.compile(
    rf"(?P<marks>{TERMINAL.pattern}(?: ?\.|{TERMINAL.pattern})*)"
    rf"(?P<closers>(?:{_CLOSERS}|[“‘«‹](?=[ ,])| [»›](?=[ ,])| \p{{Extended_Pictographic}})*)"
)
_NEXT = regex.compile(
    r"(?P<lead>[^\p{L}\p{N}]*)(?P<word>[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)(?P<end>.)?"
)
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{N}\p{M}.'’]*$")
_QUOTES = regex.compile(r"""["“”„«»‹›「」『』‘()\[\]]|(?<!\w)['’]|['’](?!\w)""")
_QUOTED = regex.compile(
    r"""„[^“”"]*(?:[“”"]|(?P<open>$))
    | “[^”"]*(?:[”"]|(?P<open>$))
    | (?<![^\s(\[—–:：\p{Han}。])"(?=\S)[^"”]*(?:["”]|(?P<open>$))
    | «[^»]*(?:»|(?P<open>$))
    | (?<!\S)»(?=\w)[^«»]*(?:[«»]|(?P<open>$))
    | 「[^」]*(?:」|(?P<open>$))
    | 『[^』]*(?:』|(?P<open>$))
    | (?<!\S)['‘](?!T(?:is|was)\b)\p{Lu}.*?(?:(?<!\bs|\ws)['’](?!\w)|(?P<open>$))
    | \([^)]*(?:\)|(?P<open>$))""",
    regex.VERBOSE,
)
# A name or "I" has a capital anyway, so only the verb shows that the sentence goes on.
_SPEAKER = regex.compile(
    r" (?!(?:He|She|They|We|It|The|Then|Nobody|No)\b)(?:\p{Lu}[\w'’.-]* ){1,2}"
    r"(?:said|says|asked|asks|cried|called|shouted|whispered|replied|answered|exclaimed|yelled"
    r"|muttered|murmured|demanded|gasped|snapped|screamed|wondered|added|hissed|roared)\W"
)
_CONTINUES = regex.compile(r" ?[,;:，、；：]|(?<=[」』”）])(?:と|って)|(?<=[\"”]) ?(?:라고|하고)")
# sentencex cuts after these, although a name always follows.
_TITLES = {
    "en": ("capt", "cpt", "sgt", "lt", "cmdr", "prof", "mr", "mrs", "dr"),
    "fr": ("mme", "mlle"),
    "hi": ("डॉ", "प्रो", "पं"),
    "ar": ("د",),
}
_GERMAN_ORDINAL = regex.compile(
    r"(?ri)\b(?:de[rmns]|die|das|[aiz]m|vom|zu[mr]|beim|(?:ihr|sein|mein)(?:e[mnrs]?)?) \d{1,3}$"
)


def in_quotation(text: str) -> bool:
    return any(found["open"] is not None for found in _QUOTED.finditer(text))


class Boundary:
    def __init__(self, language: str, abbreviations: Sequence[str]) -> None:
        code = regex.match(r"[a-z]*", language.strip().lower())
        self._language = (code and code[0]) or "en"
        own = (word.strip().rstrip(".").casefold() for word in abbreviations)
        self._abbreviations = frozenset((*own, *_TITLES.get(self._language, ())))

    def judge(self, text: str, at: int, final: bool) -> tuple[bool | None, int]:
        """Does the mark at `at` end a sentence, and where? `None` asks for more text."""
        ending = _ENDING.match(text, at)
        assert ending is not None
        end = ending.end()
        final = final or len(text) - end > _LOOKAHEAD
        following = _NEXT.match(text, end)
        if following is None:
            return (False if final else None), end
        marks, lead, word = ending["marks"], following["lead"], following["word"]
        if _CONTINUES.match(text, end) or not any(map(str.isalnum, text[:at])):
            return False, end
        if marks.isascii() and not lead.startswith(" "):
            return is_wide(word[0]) and is_wide(text[at - 1]) and ".." not in marks, end
        if marks[-1] == "…" and not lead.startswith(" "):
            return False, end
        if marks == "." and not ending["closers"]:
            return self._full_stop(text[:at], lead, word, final or bool(following["end"])), end
        if word[0].islower():
            return False, end
        if ending["closers"] and marks != ".":
            speaker = _SPEAKER.match(text, end, partial=not final)
            if speaker:
                return (None if speaker.partial else False), end
        trails_off = marks[-1] == "…" or marks.endswith(("..", ". ."))
        return not (trails_off and not ending["closers"] and word[0] == "I"), end

    def _full_stop(self, before: str, lead: str, word: str, whole: bool) -> bool | None:
        last = _LAST_WORD.search(before)
        token = last[0].lstrip("'’.") if last else ""
        if token.casefold() in self._abbreviations:
            return False
        if self._language == "de" and _GERMAN_ORDINAL.search(before):
            return False
        # In English sentencex tells an initial from "plan B." by itself.
        if self._language != "en" and len(token) == 1 and token.isupper():
            return False
        # What follows a day of the month or an initial can be judged only as a whole word.
        if not whole and len(token) <= 2:
            return None
        left = _QUOTES.sub("", before[-60:]).lstrip() + "."
        right = f"{_QUOTES.sub('', lead)}{word} and"
        size = 0
        for sentence in sentencex.segment(self._language, left + right):
            if size + len(sentence.rstrip()) == len(left):
                return True
            size += len(sentence)
        return False if whole else None
