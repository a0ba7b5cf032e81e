"""Finds links, addresses and numbers, by which a stranger could lead people away or expose one."""

import unicodedata
from functools import cache

import regex
from publicsuffixlist import PublicSuffixList

_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]")
_BRACKETED_DOT = regex.compile(r"(?i) ?[(\[{] ?(?:\.|dot) ?[)\]}] ?")
_DOTTED = regex.compile(r"(?<=\w)[.。](\p{L}{2,63})\b")
_USUAL_ENDINGS = "com|net|org|edu|gov|gg|io|tv|ly|xyz|ru|uk|co"

_DIGIT_NAME = "zero|oh|one|two|three|four|five|six|seven|eight|nine"
_ROUND_OR_YEARS = regex.compile(
    r"(?<![\d+][ ,.()/-]{0,3})"
    r"(?:[1-9]\d{0,2}(?:[ ,.]?000){2,}|[12]\d{3} ?[-–/] ?[12]\d{3})"
    r"(?![ ,.()/-]{0,3}\d)"
)
_HOUSE = r"\d{1,5}[a-z]?"
# In `3 ducks cross the road`, these show that no street is named.
_NAME = (
    r"(?!(?:a|an|the|this|that|and|or|of|on|in|to|at|by|for|from|up|down|their|his|her|its) )"
    r"[\w'.-]+"
)
_STREET = "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|terrace|crescent|highway|hwy"
_ALSO_A_WORD = "Drive|Dr|Way|Court|Ct|Place|Close|Square|Circle|Gardens|Grove|Row"
_STREETS = (
    rf"\b{_HOUSE},? (?:{_NAME} ){{1,3}}(?:{_STREET}|(?-i:{_ALSO_A_WORD}))\b",
    rf"\b(?:at|on|to|is) {_HOUSE},? (?:{_NAME} ){{1,2}}(?:{_ALSO_A_WORD})\b",
    rf"\w ?(?:stra(?:ß|ss)e|str\.|gasse|allee|platz|straat|gracht|gatan|vägen|veien) ?{_HOUSE}\b",
    rf"\w{{3}}(?:weg|laan|vej|gade|katu) {_HOUSE}\b",
    rf"\b{_HOUSE},? (?:rue|avenue|boulevard|chemin|impasse|allée|quai) \w",
    r"\b(?:calle|avenida|rua|(?-i:Via)|viale|piazza|ulica|ul\.|улица|ул\.) "
    rf"(?:[\w'.-]+,? ){{1,4}}{_HOUSE}\b",
    r"\bp\.? ?o\.? box \d",
    r"\b[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}\b|\b[a-z]\d[a-z] \d[a-z]\d\b",
    r"(?-i:\b[A-Z]{2}) \d{5}\b",
    r"\d\.\d{3,}°? ?[NS]?, ?-?\d+\.\d{3}",
    r"\d ?丁目|[路街] ?\d+ ?号",
)
_KINDS = {
    kind: regex.compile("|".join(patterns), regex.IGNORECASE)
    for kind, patterns in {
        "an e-mail address or a handle": (r"@\w{2}", r"\w ?[(\[{] ?at ?[)\]}] ?\w", r"\w#\d{4}\b"),
        "a link": (
            r"\w:\/\/|\bwww ?\.",
            rf"\w(?: dot | ?\. ?)(?:{_USUAL_ENDINGS})(?![\w-])",
            r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
        ),
        "an address": _STREETS,
        "a phone number, or another long number": (
            r"\d(?:[ ./()_\p{Pd}]{0,3}\d){6}",
            rf"(?:\b(?:{_DIGIT_NAME}|\d)\b[ ,-]*){{7}}",
        ),
    }.items()
}


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False)


def contact_in(text: str) -> str:
    """What the text holds, such as `a link`. Empty if it holds none."""
    text = " ".join(_UNSEEN.sub("", unicodedata.normalize("NFKC", text)).split())
    text = _ROUND_OR_YEARS.sub("many", _BRACKETED_DOT.sub(".", text))
    for kind, pattern in _KINDS.items():
        if pattern.search(text):
            return kind
    # `Mr.Fox` lacks a space, though `fox` is a top-level domain.
    endings = (ending for ending in _DOTTED.findall(text) if not ending.istitle())
    return "a link" if any(_suffixes().publicsuffix(ending) for ending in endings) else ""
