"""The default blocklist: the lists of glin-profanity and badwords-py, less what stories need."""

import json
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path

from stages.moderation.words import Words, entry_words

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


def _package_file(package: str, file: str) -> str:
    # The packages are not imported: they may load optional models, and torch with them.
    return Path(str(distribution(package).locate_file(file))).read_text("utf-8")


def _read(name: str) -> set[Words]:
    file = f"glin_profanity/data/dictionaries/{name}.json"
    words = json.loads(_package_file("glin-profanity", file))["words"]
    if name == "english":
        # The first list lacks many common obscenities; the second has no Chinese, Hindi or Arabic.
        words += _package_file("badwords-py", "badwords/resource/words/en.txt").splitlines()
    # One Chinese character is part of too many harmless words.
    return {entry_words(word) for word in words if len(word) > 1 or not word.isalpha()} - {()}


def _inflected(entry: Words) -> set[Words]:
    *first, last = entry
    if last.endswith("s") or not last.isalpha():
        return {entry}
    stem = last.removesuffix("e")
    return {(*first, form) for form in (last, f"{last}s", f"{stem}ed", f"{stem}ing")}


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
    return frozenset(blocked - ordinary), ordinary
