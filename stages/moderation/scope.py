"""Where a text is to air, and which words of the default list are harmless there."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import regex

from stages.rating.rules import Rating

# Everyday words that read as an entry of the English list, at least once their accents are gone.
# They match as spelled, so the Danish `høre` (to hear) does not excuse `hore`.
_FALSE_FRIENDS = {
    "ca": "hores negrós quim rape rapè retard retards retardo",
    "cs": "arše busty dík fuk hoře nudě panty pusy pěníš semen spáč spíc čum",
    "cy": "crap fag faged guro milfed",
    "da": "boner dømmes fag fags høre høres høring kys slut smut tosser",
    "de": "ass asse asses aß höre wank",
    "es": "añal duche duches duché labia mofo mofó negro negros rape rapé retardo retardó",
    "et": "hõre paki pakis põrn turd äss",
    "fi": "kys",
    "fr": "douche douches douché douchés retard retards râpe râpes râpé râpés",
    "hr": "nude čipa špic",
    "hu": "bimbós fűk hőre kiké tűrd áss ázz",
    "is": "fag fags kýs sex titt títt áss",
    "it": "arse nude rape",
    "lb": "duché äss",
    "lt": "pušys pėdos",
    "lv": "ass ašs paki pāki pēdos tīts",
    "nb": "boner dømmes fag guro humping høre høres høring kike kikes rape skank titt titting",
    "nl": "dik diks douche douches kunt panty poon",
    "pl": "guro kock nudę paki pąki spać spić",
    "pt": "asses duche duches lábia mofo mofos negro negros rape rapé",
    "ro": "crap crăp cum hore nude râpe spic",
    "sk": "busty fuk fuč hore nude pusy pánty smúť spáč spíc čum špic",
    "sl": "kock semen špic",
    "sv": "böner böners höre kock kocks sex skank skänk skänks slut smuts titt äss",
    "sw": "kike",
    "tr": "arşe dik kunt çok çök çıpa",
}
_SAME_WORDS = {"no": "nb", "nn": "nb", "bs": "hr", "sr": "hr"}
# As fables and nursery rhymes use them.
_OLD_ANIMALS = "ass asses jackass jackasses bitch bitches pussy pussies pussycat booby boobies"


@cache
def _harmless(language: str, book: bool) -> regex.Pattern[str] | None:
    words = _FALSE_FRIENDS.get(_SAME_WORDS.get(language, language), "").split()
    words += _OLD_ANIMALS.split() * book
    return regex.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(words)})(?![^\W_])") if words else None


@dataclass(frozen=True)
class Scope:
    language_tag: str = "en"
    book: bool = False
    """The text is from a file that the owner chose."""
    rating: Rating = "general"

    @property
    def language(self) -> str:
        return self.language_tag.partition("-")[0]

    def without_harmless(self, text: str) -> str:
        """Another word takes their place, so that their neighbours do not join into a phrase."""
        harmless = _harmless(self.language, self.book)
        return harmless.sub("word", unicodedata.normalize("NFC", text)) if harmless else text


ENGLISH = Scope()
