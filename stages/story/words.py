"""Small tools for the words of a story."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ARTICLE = regex.compile(r"^(?:an?|the) ", regex.I)
_EDGE = rf"[^\W{_UNSPACED}]"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMON = word_set("""
    a about above across after again against all almost along also always am among an and another
    any anyone anything are around as at away back be because been before began behind being below
    beneath beside between both but by came can cannot come could d deep did didn do does don down
    during each even ever every everyone everything far few first for from get go going got had has
    have he her here hers herself him himself his how i if in inside into is it its itself just know
    last let like ll m made make many may me might more most much must my near never next no nobody
    none not nothing now of off oh on once one only onto or other our out outside over own re s said
    saw see seemed several shall she should since so some someone something soon still such suddenly
    t than that the their them then there these they this those though three through to together too
    took toward towards two under until up upon us ve very was we well went were what when where
    which while who whom whose why will with within without would yes yet you your
""")


_UPON = word_set(
    "airship asteroid beach boat coast deck europa ganymede hilltop island mars moon mountain "
    "planet pluto ship spaceship starship titan train venus"
)
_WITHIN = word_set("""
    cave city colony crater desert forest garden jungle kingdom kitchen meadow ocean orchard
    streets submarine swamp town valley village wood woods
""")


def words(text: str) -> list[str]:
    """In lower case. In a script without spaces, each character counts as a word."""
    return _WORD.findall(text.casefold())


def bare(phrase: str) -> str:
    return _ARTICLE.sub("", phrase)


def definite(phrase: str) -> str:
    return _ARTICLE.sub("the ", phrase)


def indefinite(phrase: str) -> str:
    vowel = regex.match(r"(?i)(?!uni[cfqtv]|eu|one\b|us[eu])[aeiou]|hour|honest|heir", phrase)
    return f"{'an' if vowel else 'a'} {phrase}"


def at(place: str) -> str:
    """`at the mill`, but `in the forest` and `on the moon`."""
    head = place.split()[-1].lower()
    within = head in _WITHIN or (bare(place) == place and place.split()[-1].istitle())
    return f"{'on' if head in _UPON else 'in' if within else 'at'} {place}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def one_line(text: str, limit: int) -> str:
    """Cut at a space if there is one, and leave nothing that looks like a chat-template token."""
    text = " ".join(regex.sub(r"<[^<>]{0,40}>|\[/?[A-Z_]+\]|[<>|\p{Cc}\p{Cs}]", " ", text).split())
    return text if len(text) <= limit else text[: limit + 1].rsplit(" ", 1)[0][:limit]


@lru_cache(maxsize=1024)
def _phrase_pattern(phrase: str, others: tuple[str, ...]) -> regex.Pattern[str]:
    core = bare(phrase)
    taken = {part for other in others for part in other.split()}
    parts = core.split() if core == phrase and core.istitle() else core.split()[-1:]
    forms = [core, *(part for part in parts if part not in taken and part.lower() not in COMMON)]
    either = "|".join(regex.escape(form) for form in forms)
    # A name keeps its case, so that Rose is not found in "the sun rose".
    return regex.compile(rf"(?<!{_EDGE})(?:{either})(?!{_EDGE})", regex.I if core.islower() else 0)


def has_phrase(text: str, phrase: str, case_sensitive: bool = False) -> bool:
    """As whole words, so that `cat` is not found in `catch`."""
    text, phrase = unicodedata.normalize("NFKC", text), unicodedata.normalize("NFKC", phrase)
    if not case_sensitive:
        text, phrase = text.casefold(), phrase.casefold()
    if phrase not in text:
        return False
    start, end = (bool(regex.match(_EDGE, each)) for each in (phrase[:1], phrase[-1:]))
    pattern = f"(?<!{_EDGE})" * start + regex.escape(phrase) + f"(?!{_EDGE})" * end
    return regex.search(pattern, text) is not None


def mentions(text: str, phrases: Sequence[str]) -> list[tuple[int, int, str]]:
    """Start, end and phrase of each mention, in order. `Sam Vane` is also `Sam` and `Vane`."""
    return sorted(
        (match.start(), match.end(), phrase)
        for phrase in phrases
        for match in _phrase_pattern(phrase, tuple(p for p in phrases if p != phrase)).finditer(
            text
        )
    )


def stems(text: str) -> set[str]:
    """Enough of each word that carries meaning to find it again in another form."""
    return {word[:4] for word in words(text) if word not in COMMON}
