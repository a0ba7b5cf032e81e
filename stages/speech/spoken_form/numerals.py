"""English readings of Roman numerals."""

from roman_numerals import InvalidRomanNumeralError, RomanNumeral

from stages.speech.spoken_form.numbers import in_words, ordinal, year
from stages.speech.spoken_form.rules import Match, is_name, next_word, previous_word, rule

_COUNTED = (
    "act|apollo|appendix|article|book|canto|chapter|class|episode|figure|grade|level|mark|number"
    "|part|phase|plate|psalm|round|scene|section|sonnet|stage|stanza|table|type|vol|volume|war"
)
_RULER = r"(?:King|Queen|Pope|Emperor|Empress|Tsar|Czar|Kaiser|Sultan|Pharaoh|Prince|Duke) \w+ "
_ROYAL_NAME = (
    r"\b(?:Alexander|Catherine|Charles|Constantine|Edward|Elizabeth|Ferdinand|Francis|Frederick"
    r"|George|Gregory|Henry|Ivan|James|Leo|Louis|Mary|Napoleon|Nicholas|Peter|Philip|Pius|Richard"
    r"|William) "
)
# After these, `I` is the speaker: `I told King Olaf I would come.`
_AFTER_THE_PRONOUN = frozenset(
    "am can cannot could do have know must shall should think will would".split()  # noqa: SIM905
)
_LONGEST_REIGN = 39


def _value(numeral: str) -> int:
    try:
        return int(RomanNumeral.from_string(numeral))
    except InvalidRomanNumeralError:
        return 0


def _counted(match: Match) -> str | None:
    label = previous_word(match)
    # `the part I played`, and `class C`
    if len(match[0]) == 1 and (label.islower() or match[0] not in "IVX"):
        return None
    if match[0] == "I" and (label == "Mark" or next_word(match) in _AFTER_THE_PRONOUN):
        return None
    return in_words(value) if (value := _value(match[0])) else None


def _regnal(match: Match) -> str | None:
    value = _value(match[0])
    pronoun = value == 1 and next_word(match) in _AFTER_THE_PRONOUN
    if pronoun or not 0 < value <= _LONGEST_REIGN:
        return None
    return f"the {ordinal(value).capitalize()}"


def _alone(match: Match) -> str | None:
    if not (value := _value(match[0])):
        return None
    if is_name(previous_word(match)) and (said := _regnal(match)):
        return said
    return year(value) if value > 1000 else in_words(value)


_END = r"\b(?!['’](?:m|d|ll|ve)\b|-\w)"

RULES = (
    rule(rf"(?<=\b(?i:{_COUNTED}) |\b[Vv]ol\. )[IVXLC]{{1,9}}{_END}", _counted),
    rule(rf"(?<={_RULER})[IVX]{_END}", _regnal),
    rule(rf"(?<={_ROYAL_NAME})(?:[VX]{_END}(?!\. \p{{Lu}})|I(?= of |['’]s\b))", _regnal),
    # Shorter ones with other letters are words and names too: MIX, DIV, LIV, CD.
    rule(r"\b(?:[IVX]{2,8}|[MDCLXVI]{5,15})\b", _alone),
)
