"""Takes a language as people write it: a code, a regional tag, a locale or a name."""

import difflib
import re
from contextlib import suppress
from functools import lru_cache

import langcodes
from langcodes import Language

_LONGEST = 64
_ENCODING = re.compile(r"(?i)(?:\.(?:utf|iso|cp|euc)[\w-]*)?(?:@\w+)?$")
# CLDR puts two written forms of one language, such as `nb` and `no`, at most this far apart.
_SAME_LANGUAGE = 4


def _from_code(text: str) -> Language | None:
    with suppress(ValueError):
        found = Language.get(_ENCODING.sub("", text))
        code = found.language if found.is_valid() else None
        # Nearly any three letters are some language's code, so a typo such as `enn` is too.
        if code and (len(code) == 2 or _is_widely_known(code)):
            return found
    return None


def _is_widely_known(code: str) -> bool:
    from language_data.names import code_to_names

    return len(code_to_names(code)) > 2 or Language.get(code).speaking_population() > 0


def _from_name(text: str) -> Language | None:
    for name in (text.replace("_", " "), *reversed(re.findall(r"\w+", text))):
        if len(name) > 3 or not name.isascii():
            with suppress(LookupError):
                return langcodes.find(name)
    return None


def _nearest(text: str) -> str:
    letters = re.match(r"\W*([^\W\d_]*)", text.lower())
    word = letters[1] if letters else ""
    if len(word) == 2 and not _from_code(word):
        with suppress(ValueError):  # A country's code, such as `jp`.
            if (country := Language.get(f"und-{word}")).is_valid():
                return str(country.maximize().language)
    codes = (a + b for a in "abcdefghijklmnopqrstuvwxyz" for b in "abcdefghijklmnopqrstuvwxyz")
    known = [found for found in map(_from_code, codes) if found]
    # Of several that are near, the most widely spoken is the likeliest.
    known.sort(key=lambda language: -language.speaking_population())
    spellings = {
        spelling.lower(): str(language.language)
        for language in reversed(known)
        for spelling in (str(language), language.display_name(), language.autonym())
    }
    cutoff = 0.5 if len(word) <= 2 else 0.7
    close = [each for each in spellings if len(word) > 1 and each.startswith(word)]
    close = close or difflib.get_close_matches(word, spellings, len(spellings), cutoff)
    near = {spellings[each] for each in close}
    return next((str(each.language) for each in known if each.language in near), "")


@lru_cache(maxsize=256)
def language_tag(text: str) -> str:
    """The standard tag, such as `pt-BR`. Raise `ValueError`, naming the nearest code."""
    given = text.strip()
    if len(given) <= _LONGEST and (found := _from_code(given) or _from_name(given)):
        return langcodes.standardize_tag(found, macro=True)
    near = _nearest(given[:_LONGEST])
    advice = (
        f"did you mean `{near}` ({language_name(near)})?" if near else "use a code such as `en`"
    )
    raise ValueError(f"{text[:_LONGEST]!r} is not a known language; {advice}")


def language_name(tag: str) -> str:
    """In English: `Portuguese (Brazil)`."""
    return Language.get(tag).display_name()


def same_language(one: str, other: str) -> bool:
    """Whatever the region and the script."""
    first, second = (Language.get(tag).language or "und" for tag in (one, other))
    return langcodes.tag_distance(first, second) <= _SAME_LANGUAGE


def home_region(tag: str) -> str:
    """The region in the tag, else the one where the language is mostly spoken."""
    return Language.get(tag).maximize().territory or ""
