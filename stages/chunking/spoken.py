"""Turns display text into what a voice should say."""

import regex

_EMOJI = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\U000e0020-\U000e007f]"
    r"[\u200d\ufe0e\ufe0f]*"
)
_SILENT = regex.compile(r"[\ufe0e\ufe0f\u20e3\ufeff\u00ad\u200b]")
_TIMES = regex.compile(r"(?<=\d) ?\* ?(?=\d)")
# A voice reads these out by name. Currency, degrees and arithmetic are meant to be read.
_MARKS = regex.compile(
    r"[[*_~`|\\^<>{}\[\]•·†‡§¶\u2190-\u21ff\p{So}\p{Co}\p{Cc}\p{Cs}]--[°℃℉№]]|(?<!\w)#(?!\d)|={2,}",
    regex.V1,
)
_DASHES = regex.compile(r"-{2,}|—{2,}")
_LOOSE = regex.compile(r" (?=[.,!?;:。，！？](?!\w))")


def spoken_text(text: str) -> str:
    """Drop emoji and marks. The result is empty if nothing is left to say."""
    text = _TIMES.sub(" × ", _SILENT.sub("", text))
    text = _DASHES.sub("—", _MARKS.sub(" ", _EMOJI.sub(" ", text)))
    return _LOOSE.sub("", " ".join(text.split())) if any(map(str.isalnum, text)) else ""
