"""English readings of whatever has digits: money, times, dates, years, measures and numbers."""

import unicodedata
from fractions import Fraction

import regex

from stages.speech.spoken_form.numbers import MOST_DIGITS, digit_by_digit, in_words, ordinal, year
from stages.speech.spoken_form.rules import (
    SMALL,
    Match,
    full_stop,
    next_word,
    previous_word,
    rule,
    spelled,
)

_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_START = r"(?<![\w.]|\d[,:])"
_YEAR = r"[12]\d{3}"
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH = rf"(?:{'|'.join(_MONTHS)}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_HALF_OF_DAY = r"(?i:[ap]\.m\b\.?|[ap]m\b)"
_ERA = r"(?:B\.C\.E\.|B\.C\.|A\.D\.|C\.E\.|(?:BCE?|AD|CE)\b)"
_VULGAR = "[¼-¾⅐-⅞]"

_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "¥": ("yen", "yen", "", ""),
    "₽": ("rouble", "roubles", "kopeck", "kopecks"),
    "¢": ("cent", "cents", "", ""),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = {
    "%": "percent/percent",
    "°": "degree/degrees",
    "°C": "degree Celsius/degrees Celsius",
    "℃": "degree Celsius/degrees Celsius",
    "°F": "degree Fahrenheit/degrees Fahrenheit",
    "℉": "degree Fahrenheit/degrees Fahrenheit",
    "km/h": "kilometer per hour/kilometers per hour",
    "kph": "kilometer per hour/kilometers per hour",
    "mph": "mile per hour/miles per hour",
    "ft": "foot/feet",
    "km": "kilometer",
    "m": "meter",
    "cm": "centimeter",
    "mm": "millimeter",
    "mi": "mile",
    "yd": "yard",
    "yds": "yard",
    "kg": "kilogram",
    "g": "gram",
    "mg": "milligram",
    "lb": "pound",
    "lbs": "pound",
    "oz": "ounce",
    "ml": "milliliter",
    "tsp": "teaspoon",
    "tbsp": "tablespoon",
    "hr": "hour",
    "hrs": "hour",
    "min": "minute",
    "mins": "minute",
    "sec": "second",
    "secs": "second",
    "yr": "year",
    "yrs": "year",
    "Hz": "hertz/hertz",
    "kW": "kilowatt",
    "MB": "megabyte",
    "GB": "gigabyte",
}
_UNIT = "|".join(map(regex.escape, sorted(_UNITS, key=len, reverse=True)))
_BEFORE_A_YEAR = {"in", "since", "until", "till", "year", "during", *map(str.lower, _MONTHS)}
_COUNTED = regex.compile(r"\p{Ll}+[^su]s|\w*men|people|children|feet|sheep|cattle|fish|deer|more")


def _number(text: str) -> str:
    whole, _, fraction = text.replace(",", "").partition(".")
    code = len(whole) > MOST_DIGITS or (len(whole) > 1 and whole[0] == "0")
    said = digit_by_digit(whole) if code or not whole else in_words(int(whole))
    return f"{said} point {digit_by_digit(fraction)}".lstrip() if fraction else said


def _describes(match: Match) -> bool:
    """As in `a $5 bill`, where the unit has no plural."""
    after = next_word(match)
    return previous_word(match).lower() in ("a", "an") and after.islower() and after not in SMALL


def _money(match: Match) -> str:
    one, many, cent, cents = _CURRENCIES[match["sign"]]
    whole, _, part = match["amount"].partition(".")
    if scale := (match.groupdict().get("scale") or "").strip().lower():
        amount = f"{_number(match['amount'])} {_SCALES.get(scale, scale)}"
        return f"{amount} {one if _describes(match) else many}"
    if part and not (cent and len(part) == 2):
        return f"{_number(match['amount'])} {many}"
    main = f"{_number(whole)} {one if whole == '1' or _describes(match) else many}"
    if not (small := int(part or 0)):
        return main
    change = f"{in_words(small)} {cent if small == 1 else cents}"
    if whole == "0":
        return change
    return f"{main} and {change}" if small < 10 else f"{main} {in_words(small)}"


def _old_money(match: Match) -> str:
    shillings = "one shilling" if match[1] == "1" else f"{_number(match[1])} shillings"
    pence = "a penny" if match[2] == "1" else f"{_number(match[2])} pence"
    return f"{shillings} and {pence}{full_stop(match)}"


def _time(match: Match) -> str:
    parts = match.groupdict()
    hour, minute, half = int(match["hour"]), int(match["minute"] or 0), match["half"]
    said = [in_words(hour)]
    if minute:
        said += ["oh"] * (minute < 10) + [in_words(minute)]
    elif not half and not regex.match(r" o['’]clock", match.string, pos=match.end()):
        said.append("o'clock" if 1 <= hour <= 12 else "hundred")
    if second := int(parts.get("second") or 0):
        said.append(f"and {in_words(second)} second{'s' * (second > 1)}")
    if half:
        # `5 p.m. Monday` goes on, and a false stop is worse than a missing one.
        said.append(spelled(half) + ("" if next_word(match).endswith("day") else full_stop(match)))
    return " ".join(said)


def _month(text: str) -> str:
    return next(month for month in _MONTHS if month.startswith(text[:3]))


def _month_and_day(match: Match) -> str | None:
    # `In March 12 ships sailed.`
    counts = previous_word(match).lower() == "in" and next_word(match)
    return None if counts else f"{_month(match[1])} {ordinal(int(match[2]))}"


def _day_and_month(match: Match) -> str:
    article = "" if previous_word(match).lower() == "the" else "the "
    return f"{article}{ordinal(int(match[1]))} of {_month(match[2])}{full_stop(match)}"


def _iso_date(match: Match) -> str:
    return f"{_MONTHS[int(match[2]) - 1]} {ordinal(int(match[3]))}, {year(int(match[1]))}"


def _year(match: Match) -> str | None:
    dated = previous_word(match).lower() in _BEFORE_A_YEAR
    after = next_word(match)
    counts = _COUNTED.fullmatch(after) and after not in SMALL
    return None if counts and not dated else year(int(match[0]))


def _years(match: Match) -> str:
    last = year(int(match[2])) if len(match[2]) == 4 else _number(match[2])
    return f"{year(int(match[1]))} to {last}"


def _decade(match: Match) -> str:
    said = year(int(match[1]))
    return f"{said[:-1]}ies" if said.endswith("y") else f"{said}s"


def _fraction(part: Fraction, whole: str | None) -> str:
    name = {2: "half", 4: "quarter"}.get(part.denominator) or ordinal(part.denominator)
    name = name.removeprefix("one ")
    if part.numerator != 1:
        said = f"{in_words(part.numerator)} {name}s"
    else:
        said = f"{'one' if not whole else 'an' if name[0] == 'e' else 'a'} {name}"
    return f"{_number(whole)} and {said}" if whole else said


def _slash(match: Match) -> str:
    above, below = int(match[2]), int(match[3])
    if 0 < above < below and Fraction(above, below).denominator == below and below != 11:
        return _fraction(Fraction(above, below), match[1])
    return " ".join(_number(each) for each in match.groups() if each)  # `24/7`, `9/11`


def _vulgar(match: Match) -> str:
    return _fraction(Fraction(unicodedata.numeric(match[2])).limit_denominator(10), match[1])


def _measure(match: Match) -> str:
    one, _, many = _UNITS[match["unit"]].partition("/")
    single = match["amount"] == "1" or match["joint"] == "-" or _describes(match)
    return f"{_number(match['amount'])} {one if single else many or one + 's'}{full_stop(match)}"


def _plain(match: Match) -> str:
    """`R2D2` needs spaces around its numbers."""
    text, start, end = match.string, match.start(), match.end()
    before, after = (
        " " * each.isalpha() for each in (text[start - 1 : start], text[end : end + 1])
    )
    return f"{before}{_number(match[0])}{after}"


_SIGN = f"(?P<sign>[{''.join(_CURRENCIES)}])"
_SCALE = r"(?P<scale> (?:thousand|[mb]illion|trillion)\b|(?i:bn|[kmb])\b)?"

RULES = (
    rule(rf"{_SIGN} ?(?P<amount>{_NUMBER}){_SCALE}", _money),
    rule(rf"{_START}(?P<amount>{_NUMBER}) ?{_SIGN}", _money),
    rule(r"\b(\d\d?)s\.? (\d\d?)d\b\.?", _old_money),
    rule(
        rf"{_START}(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>{_HALF_OF_DAY})",
        _time,
    ),
    rule(
        rf"{_START}(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?!\d)"
        rf"(?: ?(?P<half>{_HALF_OF_DAY}))?",
        _time,
    ),
    rule(rf"\b({_YEAR})-(1[0-2]|0[1-9])-({_DAY})\b", _iso_date),
    rule(rf"\b({_MONTH}) ({_DAY})(?:st|nd|rd|th)?\b(?![.,:]\d)", _month_and_day),
    rule(rf"{_START}({_DAY})(?:st|nd|rd|th)? ({_MONTH})(?!\w)", _day_and_month),
    rule(rf"\b{_MONTH}(?= {_YEAR}\b)", lambda match: _month(match[0])),
    rule(rf"(?<=\d ){_ERA}|{_ERA}(?= \d)", lambda match: spelled(match[0]) + full_stop(match)),
    rule(r"\b(?:\d{1,3}-){0,2}\d{3}-\d{4}\b(?<!0)", lambda match: digit_by_digit(match[0])),
    rule(rf"{_START}({_YEAR})[-–]({_YEAR}|\d\d)\b", _years),
    rule(r"(?<!\w)['’]?([12]\d\d0|[2-9]0)['’]?s\b", _decade),
    rule(
        rf"{_START}([1-9]\d{{0,2}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})(?i:st|nd|rd|th)\b",
        lambda match: ordinal(int(match[1].replace(",", ""))),
    ),
    rule(rf"(?:{_START}(\d+) ?)?({_VULGAR})", _vulgar),
    rule(rf"{_START}(?<!/)(?:(\d+) )?(\d\d?)/(\d{{1,3}})(?![\w/])", _slash),
    rule(
        rf"{_START}(\d)['′] ?(1[01]|\d)[\"″]",
        lambda match: f"{_number(match[1])} foot {_number(match[2])}",
    ),
    rule(
        rf"{_START}(?P<amount>{_NUMBER})(?P<joint>[ -]?)(?P<unit>{_UNIT})(?![\w'’])"
        r"(?:(?<=\p{L})\.(?!\.))?",
        _measure,
    ),
    rule(r"\bNo\. ?(?=\d)|(?<!\w)[#№] ?(?=\d)", "number "),
    rule(r"(?<![^\s(\"“])[-−](?=\.?\d|\p{Sc}\d)", "minus "),
    rule(r"(?<=[\d%])(?<!\d-\d+)[-–](?=\p{Sc}?\d)(?!\d+-\d)|(?<=\d):(?=\d)", " to "),
    rule(r"(?<=\d) ?[×x] ?(?=\d)", " by "),
    rule(rf"{_START}{_YEAR}(?!\w|[.,]\d)", _year),
    rule(rf"{_NUMBER}|(?<![\w.])\.\d+", _plain),
)
