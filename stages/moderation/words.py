"""Reduces text to the plain words that a listener would hear in it."""

import unicodedata

import regex

Words = tuple[str, ...]

# Only optional marks go. In Indic scripts, Thai and kana, a mark makes a different word.
_IGNORED = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Me}\p{Emoji_Modifier}\u0300-\u036f\u0640"
    r"\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]"
    r"|(?<=\p{Latin}\p{M}{0,8})\p{M}"
)
_PLAIN = str.maketrans("øłđħıʼ’", "oldhi''") | {kana: kana - 0x60 for kana in range(0x30A1, 0x30F7)}
_LOOK_ALIKES = str.maketrans("авсеһнікјморѕтухαβεικνορτυχ", "abcehhikjmopstyxabeikvoptux")
_LEET = str.maketrans("013457@$", "oieastas")
_LATIN = regex.compile(r"[a-z]")

# With no spaces to mark words, each character counts as one and an entry matches anywhere.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_SINGLE = rf"[{_UNSPACED}&&[\p{{L}}\p{{N}}\p{{M}}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
_SIGNED = rf"[{_LETTER}$@]"
_BARE = regex.compile(rf"{_SINGLE}|{_LETTER}+", regex.V1)
_AS_WRITTEN = regex.compile(
    rf"{_SINGLE}|\p{{Extended_Pictographic}}|{_SIGNED}+(?:[!*&']{_SIGNED}+)*[+#]*", regex.V1
)
_INNER_MARKS = regex.compile(r"(?<=\w)[-.*_~`|·]+(?=[^\W_])")
_SPELLED_OUT = regex.compile(r"(?<![\w'])\w(?: \w\b){2,}")


def _fold(text: str) -> str:
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _IGNORED.sub("", text)).translate(_PLAIN)


def entry_words(entry: str) -> Words:
    return tuple(_AS_WRITTEN.findall(_fold(entry)))


def _undisguised(word: str) -> str:
    return word.translate(_LOOK_ALIKES).translate(_LEET) if _LATIN.search(word) else word


def readings(text: str) -> tuple[Words, Words, Words]:
    """The words as written; parted at every mark; and with pieces joined and disguises undone."""
    folded = _fold(text)
    joined = _SPELLED_OUT.sub(lambda run: run[0].replace(" ", ""), _INNER_MARKS.sub("", folded))
    return (
        tuple(_AS_WRITTEN.findall(folded)),
        tuple(_BARE.findall(folded)),
        tuple(map(_undisguised, _AS_WRITTEN.findall(joined))),
    )
