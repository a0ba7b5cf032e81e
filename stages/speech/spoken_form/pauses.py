"""Turns marks that a voice would run through into those at which every voice pauses."""

import regex

from stages.speech.spoken_form.rules import Match, rule

_SAID_BEFORE = regex.compile(r"(?r)[\p{L}\p{N}\p{M}%][\"'”’»)]*\Z")
_MARK_AFTER = regex.compile(r"""["'”’»]*[,.;:!?]""")
_GOES_ON = regex.compile(r"""["'”’»]* ?(?:\p{Ll}|\d)""")
_CLOSES = regex.compile(r"""["'”’»]+(?!\w)|\Z""")


def _pause(match: Match, mark: str) -> str:
    """Where another mark stands beside it, or nothing comes before it, it is only a space."""
    text = match.string
    if _MARK_AFTER.match(text, match.end()):
        return ""
    said = _SAID_BEFORE.match(text, max(match.start() - 8, 0), match.start())
    space = "" if _CLOSES.match(text, match.end()) else " "
    return mark + space if said else space * (match.start() > 0)


def _long_pause(match: Match) -> str:
    return _pause(match, "," if _GOES_ON.match(match.string, match.end()) else ".")


RULES = (
    rule(r" ?(?:\.(?: ?\.){2,}|\.\.|…+\.?) ?", _long_pause),
    rule(r" ?(?:[—―]+|-{2,}) ?| [–-] |(?<=\p{L})–(?=\p{Ll})", lambda match: _pause(match, ",")),
    rule(r" \(|(?<!\(\p{L}{1,2})\) ?", lambda match: _pause(match, ",")),
    rule(r" ?[\r\n][\s•*-]*", lambda match: _pause(match, ".")),
)
