"""Kokoro's voices. A name begins with a letter for its language and one for its sex."""

import re

from stages.runtime.languages import same_language
from stages.speech.troupe import Troupe

NAME = re.compile(r"([abefhip])[fm]_\w+")
LANGUAGES = {
    "a": "en-US",
    "b": "en-GB",
    "e": "es",
    "f": "fr-FR",
    "h": "hi",
    "i": "it",
    "p": "pt-BR",
}
"""Its Japanese and Chinese voices need phonemes that espeak does not give."""

# Within a language and a sex, roughly in the order of its makers' grades.
_VOICES = (
    *("af_heart", "af_bella", "bf_emma", "af_kore", "af_sarah", "af_aoede", "bf_isabella"),
    *("am_michael", "bm_george", "am_puck", "bm_fable", "am_fenrir", "bm_lewis"),
    *("ef_dora", "em_alex", "em_santa", "ff_siwis", "hf_alpha", "hf_beta", "hm_omega", "hm_psi"),
    *("if_sara", "im_nicola", "pf_dora", "pm_alex", "pm_santa"),
)


def language_of(voice: str) -> str:
    """Empty if the name does not say."""
    return LANGUAGES[match[1]] if (match := NAME.fullmatch(voice)) else ""


def kokoro_troupe(own: str, language: str) -> Troupe:
    """English is the default of `language`, so it is no reason to pass over the spec's voice."""
    spoken = language_of(own)
    keeps_own = not spoken or same_language(language, "en") or same_language(language, spoken)
    wanted = (spoken or language) if keeps_own else language
    voices = [each for each in _VOICES if same_language(wanted, language_of(each))]
    female, male = (tuple(each for each in voices if each[1] == sex) for sex in "fm")
    return Troupe(own if keeps_own or not voices else voices[0], female, male)
