"""Numbers as words, by Unicode's rules for each language."""

from contextlib import suppress
from functools import lru_cache

import langcodes
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from stages.speech.spoken_form.rules import Match, Rule, rule

MOST_DIGITS = 15
"""The library reckons in floats."""

# Elsewhere the library's years are plain numbers, or are in one grammatical case, or lose a zero.
_YEARS_IN_HUNDREDS = ("da", "de", "nl", "nn", "no", "sv")
_SAME_LANGUAGE = 9


@lru_cache(maxsize=32)
def _engine(language: str) -> RbnfEngine | None:
    known = {name.replace("_", "-"): name for name in RbnfEngine.get_supported_languages()}
    # A regional file may hold only what differs from its parent, and `nb` holds nothing.
    while found := langcodes.closest_supported_match(language, [*known], _SAME_LANGUAGE):
        engine = RbnfEngine.for_language(known.pop(found))
        with suppress(ValueError, RbnfError):
            if engine.format_number(21).text:
                return engine
    return None


def in_words(
    number: int | str, language: str = "en", purpose: FormatPurpose = FormatPurpose.CARDINAL
) -> str:
    """Empty if the library cannot say it."""
    with suppress(ValueError, RbnfError, RecursionError):
        if engine := _engine(language):
            text = engine.format_number(number, purpose).text
            return text.replace("\u200b", "").replace("〇", "零")
    return ""


def ordinal(number: int) -> str:
    return in_words(number, "en", FormatPurpose.ORDINAL)


def year(number: int) -> str:
    return in_words(number, "en", FormatPurpose.YEAR).replace("oh-", "oh ")


def digit_by_digit(digits: str, language: str = "en") -> str:
    return " ".join(in_words(int(digit), language) for digit in digits if digit.isdecimal())


def _decimal_word(language: str) -> str:
    """The library misreads the zeros of some languages' fractions, so only its word is taken."""
    one, five, both = (in_words(each, language) for each in (1, 5, "1.5"))
    fits = one and five and both.startswith(one) and both.endswith(five)
    return both[len(one) : -len(five)].strip() if fits else ""


@lru_cache(maxsize=32)
def foreign_rules(language: str) -> tuple[Rule, ...]:
    """For any language but English. Times, dates, money and ordinals are left to the voice."""
    if not _engine(language):
        return ()
    code, point = language.partition("-")[0], _decimal_word(language)

    def whole(match: Match) -> str | None:
        digits = "".join(filter(str.isdecimal, match[0]))
        if len(digits) > MOST_DIGITS or (digits[0] == "0" and len(digits) > 1):
            return digit_by_digit(digits, language)
        if len(match[0]) == 4 and code == "zh" and match.string.startswith("年", match.end()):
            return digit_by_digit(digits, language).replace(" ", "")
        if len(match[0]) == 4 and code in _YEARS_IN_HUNDREDS and 1100 <= int(digits) < 2000:
            return in_words(int(digits), language, FormatPurpose.YEAR) or None
        return in_words(int(digits), language) or None

    def fraction(match: Match) -> str | None:
        before, after = in_words(int(match[1]), language), digit_by_digit(match[2], language)
        return f"{before} {point} {after}" if before and point.isalpha() else None

    before = r"(?<![\p{Latin}\p{Cyrillic}\d\p{Sc}]|\d[.,:/]|\p{Sc} )"
    after = r"(?![\p{Latin}\p{Cyrillic}\d°ºª]|[.,:/]\d|['’-]\p{L}| ?\p{Sc})"
    # In `am 3. Mai` the stop makes an ordinal, whose ending depends on the sentence.
    no_ordinal = r"(?!(?<!\d{3})\. \p{L})"
    return (
        # Three digits after a mark may be thousands or a fraction, which the voice knows better.
        rule(rf"{before}(\d{{1,9}})[.,](\d\d?){after}(?!\.\d| Uhr| uur)", fraction),
        rule(
            rf"{before}(?:[1-9]\d{{0,2}}(?:[ \u00a0\u202f]\d{{3}})+|\d+){after}{no_ordinal}", whole
        ),
    )
