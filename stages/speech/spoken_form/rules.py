"""What the rules of the spoken form share."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

Match = regex.Match[str]
Say = Callable[[Match], str | None]

# Words that are no name and no thing that is counted.
SMALL = frozenset(
    """
    a about after all also always am an and are as at be because been before but by can could did
    do does each for from go had has have he her here hers him his how i if in into is it its me my
    never no not now of oh on only or our out over shall she should so than that the their them
    then there these they this those thus to until up upon us was we were what when where which
    while who why will with would yes yet you your
    """.split()  # noqa: SIM905
)

_NEXT = regex.compile(r" (\p{L}+)")
_PREVIOUS = regex.compile(r"(?r)([\p{L}\d]+)\.? \Z")
_NEW_SENTENCE = regex.compile(r"""["'”’)]*(?:\s*$|\s+["'“‘(]*\p{Lu})""")


@dataclass(frozen=True)
class Rule:
    pattern: regex.Pattern[str]
    say: Say
    """Gives what is said for a match, or `None` to leave it to the later rules."""


def rule(pattern: str, say: Say | str) -> Rule:
    return Rule(regex.compile(pattern), (lambda _: say) if isinstance(say, str) else say)


def next_word(match: Match) -> str:
    """Empty if anything but a space comes between. The same goes for `previous_word`."""
    found = _NEXT.match(match.string, match.end())
    return found[1] if found else ""


def previous_word(match: Match) -> str:
    found = _PREVIOUS.match(match.string, max(match.start() - 40, 0), match.start())
    return found[1] if found else ""


def is_name(word: str) -> bool:
    return word[:1].isupper() and word.lower() not in SMALL


def full_stop(match: Match) -> str:
    """The stop of an abbreviation, where it also ends the sentence."""
    return "." if match[0].endswith(".") and _NEW_SENTENCE.match(match.string, match.end()) else ""


def spelled(letters: str) -> str:
    """With spaces, A would be the article. With a last stop, the sentence would end."""
    return ".".join(filter(str.isalpha, letters.upper()))
