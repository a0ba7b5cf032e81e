"""The default blocklist: the lists of glin-profanity and badwords-py, less what stories need."""

from functools import cache, lru_cache
from typing import Self

from badwords import ProfanityFilter
from glin_profanity import Filter

from stages.moderation.words import Words, entry_words

LONGEST_PHRASE = 4
"""The words in the longest entry of badwords-py, which can be asked but not listed."""

_LISTS = {
    "ar": "arabic", "cs": "czech", "da": "danish", "de": "german", "en": "english",
    "eo": "esperanto", "es": "spanish", "fa": "persian", "fi": "finnish", "fr": "french",
    "hi": "hindi", "hu": "hungarian", "it": "italian", "ja": "japanese", "ko": "korean",
    "nb": "norwegian", "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese",
    "ru": "russian", "sv": "swedish", "th": "thai", "tr": "turkish", "zh": "chinese",
}  # fmt: skip

# Those lists are made for chat rooms. In a story, these have an everyday meaning.
_ORDINARY = {
    "en": "bareback, bastardized, big black, bondage, bs, butt, cock, cocks, dick, domination, "
    "escort, eunuch, fingering, girl on, girl on top, grope, hard core, hardcore, hoe, "
    "how to kill, huge fat, intercourse, jelly donut, make me come, mf, mr hands, pegging, "
    "playboy, poof, rimming, scat, shrimping, skeet, snatch, snowballing, spunk, strap on, suck, "
    "sucks, swinger, taste my, tied up, tight white, tit, tongue in a, twinkie, undressing, xx, "
    "xxx, spiced, spicing, blue tits, great tits, maine coon, pussy cat, pussy willow, "
    "cum laude, cummings, abortion, balls, bestial, bloody, breasts, bum, chink, chinks, coq, "
    "damn, damned, dink, dyke, dykes, fagot, fagots, fanny, flange, hell, horny, lust, lusting, "
    "nazi, poop, prick, pricks, sadist, screwing, sexuality, shag, wang, spaced, spacing, "
    "japed, japing, coked, coking, diked, diking",
    "da": "slut",
    "de": "bonze, fratze, kimme, lümmel, möpse, mufti, nackt, rosette, schabracke, vögeln",
    "es": "asesinato, asno, concha, cono, drogas, heroína, idiota, infierno, maciza, maldito, "
    "martillo, negro, negros, trio",
    "fr": "baiser, bander, bitte, bosser, bourré, bourrée, cailler, chatte, drague, folle, gerbe, "
    "gueule, jouir, pédale, ramoner, retard, retards, tanche, trique, veuve",
    "it": "balle, biga, carità, cozza, duro, fava, guanto, lumaca, manico, monta, nudo, palle, "
    "pesce, pipa, pompa, regina, sega, tirare, vacca, venire",
    "ja": "支配, 人種, 奴隷, 誘惑, 幼児, 噴出, 挿入, 覗き, 縛り, なめ, 両刀, 拷問, グロ",
    "pt": "amador, aranha, bissexual, burro, cerveja, comer, consolo, frango assado, gozar, "
    "heroína, heterosexual, homem gay, homosexual, inferno, lésbica, mama, negro, negros, pau, "
    "pinto, saco, torneira, veado",
    "sv": "slut, hård, sås",
    "zh": "他妈妈, 你妈妈, 妈妈的, 姑娘的, 新娘的, 成人, 激情, 祖宗, 老二, 老母, 野鸡, 笨蛋, "
    "后庭, 吹箫, 刚度, 靠北, 靠背, 几八, 日你",
}


def _read(name: str) -> set[Words]:
    words = Filter({"languages": [name]}).words
    # One Chinese character is part of too many harmless words.
    return {entry_words(word) for word in words if len(word) > 1 or not word.isalpha()} - {()}


def _inflected(entry: Words) -> set[Words]:
    *first, last = entry
    if last.endswith("s") or not last.isalpha():
        return {entry}
    stem = last.removesuffix("e")
    return {(*first, form) for form in (last, f"{last}s", f"{stem}ed", f"{stem}ing")}


@lru_cache(maxsize=8192)
def _stems(word: str) -> tuple[str, ...]:
    """The words that this could be a form of."""
    cut = {word.removesuffix(ending) for ending in ("", "s", "ed", "d", "ing")}
    stems = {*cut, f"{word.removesuffix('ing')}e"} - {""}
    return tuple(stem for stem in stems if (word,) in _inflected((stem,)))


@cache
def _badwords() -> ProfanityFilter:
    english = ProfanityFilter()
    # Disguises are undone before it is asked. Its own ways would refuse harmless words.
    english.init(
        ["en"],
        processing_normalize_text=False,
        processing_aggressive_normalize=False,
        processing_transliterate=False,
        processing_replace_homoglyphs=False,
    )
    return english


def _in_badwords(entry: Words) -> set[Words]:
    """Its entries of which this is a form."""
    letters = "".join(entry)
    if not (letters.isascii() and letters.isalnum()):
        return set()
    listed, stems = _badwords().contains_word, [(*entry[:-1], s) for s in _stems(entry[-1])]
    return {s for s in stems if listed(" ".join(s)) or listed("-".join(s))}


class _Blocked(frozenset[Words]):
    """Holds the entries of glin-profanity, which lacks many common English obscenities.

    `in` also finds those of badwords-py.
    """

    _ordinary: frozenset[Words]

    def __new__(cls, entries: set[Words], ordinary: frozenset[Words] = frozenset()) -> Self:
        blocked = super().__new__(cls, entries)
        blocked._ordinary = ordinary
        return blocked

    def __contains__(self, entry: object) -> bool:
        if not isinstance(entry, tuple) or not entry or entry in self._ordinary:
            return False
        return super().__contains__(entry) or not _in_badwords(entry) <= self._ordinary


def listed_language(code: str) -> str:
    language = code.strip().lower().replace("_", "-").partition("-")[0]
    if language not in _LISTS:
        raise ValueError(f"there is no default list for {code!r}; choose from {', '.join(_LISTS)}")
    return language


@lru_cache(maxsize=4)
def default_list(languages: tuple[str, ...]) -> tuple[frozenset[Words], frozenset[Words]]:
    """What is blocked and what is allowed. English is always included, as audiences use it."""
    phrases = ",".join(_ORDINARY.get(language, "") for language in ("en", *languages)).split(",")
    ordinary = frozenset(map(entry_words, phrases)) - {()}
    blocked = {form for entry in _read("english") - ordinary for form in _inflected(entry)}
    for language in languages:
        blocked |= _read(_LISTS[language])
    return _Blocked(blocked - ordinary, ordinary), ordinary
