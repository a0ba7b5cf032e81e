"""English readings of shouts, stammers, drawn-out words and noises, which voices spell out."""

import regex

from stages.speech.spoken_form.rules import SMALL, Match, previous_word, rule, spelled

_NOISES = {
    "s+h{2,}|s{2,}h+|sh(?=[!,.])": "shush",
    "h+m+|m{2,}|m+-?h+m+": "hmm",
    "h+m+p+[hf]+": "humph",
    "br{2,}": "burr",
    "gr{2,}": "gurr",
    "p+f+t+|pf{2,}": "puff",
    "ps{2,}t+": "psst",
    "z{3,}": "snore",
}
# These can be said as words, but never are. One with no vowel is left for the voice to spell.
_INITIALISMS = frozenset(
    """
    AI ASAP ATM CEO CIA CPU DIY DNA ER ETA EU FBI GPU ICU ID IOU IQ IRS NBA NYC NYPD OK RAF RNA
    RSPCA SOS UCLA UFO UK UN USA USB USS USSR UV VIP YMCA
    """.split()  # noqa: SIM905
)
_DRAWN_OUT = regex.compile(r"(?i)(\p{L})\1{2,}")
_CAPITALS = r"\p{Lu}+(?:['’]\p{Lu}+)?"
_BETWEEN = r"[^\p{L}\d]{1,4}"
_SHOUT_BEFORE = regex.compile(rf"(?r)\b\p{{Lu}}{{2,}}(?:{_BETWEEN}[AI])?{_BETWEEN}\Z")
_SHOUT_AFTER = regex.compile(rf"{_BETWEEN}(?:[AI]{_BETWEEN})?\p{{Lu}}{{2,}}\b")


def _like(written: str, said: str) -> str:
    return said.capitalize() if written[0].isupper() else said


def _noise(match: Match) -> str:
    return _like(match[0], [*_NOISES.values()][(match.lastindex or 1) - 1])


def _drawn_out(match: Match) -> str | None:
    """`goood` keeps two of its letters, and `sooo` one."""
    import lemminflect

    word = match[0].lower()
    if not regex.search("[aeiouy]", word):
        return None
    single, double = _DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)
    doubled = double in ("too", "ooh") or (single not in SMALL and lemminflect.getAllLemmas(double))
    return _like(match[0], double if doubled else single)


def _stammer(match: Match) -> str | None:
    """Not `re-read`, `T-shirt` or `D-Day`. The word itself is left to the other rules."""
    start, word = match["start"].lower(), match["word"]
    once = match[0].count("-") == 1
    if not word.lower().startswith(start) or (once and len(start) > 1 and start[-1] in "aeiouy"):
        return None
    return None if once and word == "Day" else ""


def _capitals(match: Match) -> str | None:
    word, text = match[0], match.string
    before = _SHOUT_BEFORE.match(text, max(match.start() - 40, 0), match.start())
    after = _SHOUT_AFTER.match(text, match.end())
    if word == "A":
        return "a" if after else None
    if word in _INITIALISMS or not regex.search("[AEIOUY]", word) or word == "I":
        return None
    if word == "US" and previous_word(match).lower() == "the":
        return spelled(word)
    known = word.lower() in SMALL or len(word) > 3
    return word.lower() if before or after or known else None


RULES = (
    rule(rf"(?i)(?<![\w'’-])(?:{'|'.join(f'({each})' for each in _NOISES)})(?![\w'’-])", _noise),
    rule(r"(?i)(?<![\w-])(?P<start>\p{L}{1,3})-(?:(?P=start)-)*(?=(?P<word>\p{L}+))", _stammer),
    rule(r"\b(?=\p{L}{0,40}?(?i:(\p{L})\1\1))\p{L}+\b", _drawn_out),
    rule(rf"(?<![\w'’]){_CAPITALS}(?!\w)", _capitals),
)
