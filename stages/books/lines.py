"""Judges a few lines by their look: a sentence, a title, or the label of a chapter."""

import regex

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_UNITTHS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_IN_WORDS = (
    rf"(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:ieth|y(?:[- ](?:{_UNITS}|{_UNITTHS}))?)"
    r"|(?:(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven)(?:th)?|twel(?:ve|fth)"
    rf"|{_UNITS}|{_UNITTHS}|last"
)
_ROMAN = r"(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b"
_CHAPTER = "chapter|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk|rozdział|luku|глава"
_DIVISION = (
    f"{_CHAPTER}|part|book|volume|act|canto|stave|teil|buch|akt|partie|livre|acte|parte|libro|часть"
)
_LABEL = regex.compile(
    rf"(?i:(?:{_DIVISION}) (?:the )?(?P<number>\d{{1,4}}|{_ROMAN}|{_IN_WORDS})\b)"
    r"|第[\d〇零一二三四五六七八九十百千]+[章回話话](?=\s|$)"
)
# Numbers in the words of other languages: "Erstes Kapitel", "Chapitre premier".
_WORDED_LABEL = regex.compile(
    rf"(?=\p{{Lu}})(?i:(?!chapter)(?:{_CHAPTER}) [\w-]+|[\w-]+ (?:kapitel|hoofdstuk|luku))\.?"
)
_NUMERAL = regex.compile(rf"(?:\d{{1,3}}|{_ROMAN})(?:\.|$|(?=\n| ?[-–—:]+ ))")
_SECTION = regex.compile(
    r"(?=\p{Lu})(?i:prolog(?:ue|o)?|epilog(?:ue|o)?|pr[eé]face|foreword|afterword|introduction"
    r"|vorwort|nachwort|prólogo|epílogo|épilogue|пролог|эпилог)\b"
)
_MARKUP = regex.compile(r"^\s*#+|[_*]|#+\s*$")
_WORD = regex.compile(r"\p{L}[\p{L}'’]*")
_ENDED = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pi}\p{Pf}\"'_*]*\s*$")
_GOES_ON = regex.compile(r"(?:[,;:，、—]|--)[\p{Pf}\"'_*]*\s*$")
_SPEECH = regex.compile(r"[\p{Pi}\p{Pf}\"'„「—(\[-]")
TITLE_CHARACTERS = 160


def bare(text: str) -> str:
    """On one line, with no marks of emphasis."""
    return " ".join(_MARKUP.sub("", text).split())


def ends_sentence(text: str) -> bool:
    return bool(_ENDED.search(text[-20:]))


def goes_on(text: str) -> bool:
    return bool(_GOES_ON.search(text[-20:]))


def is_capitalised(text: str) -> bool:
    """In capitals, or with a capital for nearly every word that is not a small one."""
    words = _WORD.findall(text)
    long = [word for word in words if len(word) > 3] or words
    return bool(long) and sum(word[0].isupper() for word in long) >= 0.75 * len(long)


def is_prose(text: str) -> bool:
    if is_capitalised(text):
        # "Mira ran." has no other long word.
        small = regex.search(r"\b\p{Ll}+\W*$", text[-40:].replace("'", "").replace("’", ""))
        return bool(_SPEECH.match(bare(text)) or small) and ends_sentence(text)
    return ends_sentence(text) or goes_on(text) or len(text.split()) >= 12


def is_title(text: str) -> bool:
    line = bare(text)
    if not line or len(line) > 100 or text.strip().count("\n") > 1 or goes_on(line):
        return False
    if line.isupper():
        return not (_SPEECH.match(line) and ends_sentence(line))
    if _SPEECH.match(line) or line[0].islower():
        return False
    if ends_sentence(line):
        return is_capitalised(line) and not is_prose(line) and len(line.split()) > 2
    return is_capitalised(line) or ("\n" not in text.strip() and len(line.split()) < 10)


def is_numeral(text: str) -> bool:
    return bool(_NUMERAL.fullmatch(bare(text)))


def is_label(text: str) -> bool:
    """A chapter's number with no title."""
    line = bare(text).rstrip(".:")
    return bool(_LABEL.fullmatch(line) or _WORDED_LABEL.fullmatch(line) or is_numeral(line))


def starts_with_number(line: str) -> bool:
    return bool(_LABEL.match(line) or _NUMERAL.match(line))


def names_chapter(text: str) -> bool:
    """It says that it is one: "Chapter 3", "Book Two: The Sea" or "Epilogue"."""
    if len(text) > 2 * TITLE_CHARACTERS or len(line := bare(text)) > TITLE_CHARACTERS:
        return False
    if _WORDED_LABEL.fullmatch(bare(text.strip().partition("\n")[0])):
        return "\n" not in text.strip() or is_title(text.strip().partition("\n")[2])
    if not (label := _LABEL.match(line) or _SECTION.match(line)):
        return False
    rest = line[label.end() :]
    if not (title := rest.lstrip(" .:—–-")):
        return True
    if "\n" in text.strip() and is_label(text.strip().partition("\n")[0]):
        return title.isupper() or is_title(text.strip().partition("\n")[2])
    if not rest.lstrip().startswith((".", ":", "—", "–", "-")):
        return title.isupper() or is_title(title)
    # "Book two - the red one - was missing." is a sentence.
    in_figures = regex.search(r"(?:\d|\b[IVXLC]+)$", label[0]) and not title[0].islower()
    return bool(in_figures) or not is_prose(title)


def is_numbered_title(text: str) -> bool:
    """ "IV. The Key", or the numeral alone."""
    if len(text) > TITLE_CHARACTERS:
        return False
    first, _, second = text.strip().partition("\n")
    if is_numeral(first):
        return not second or is_title(second)
    line = bare(text)
    if not (number := _NUMERAL.match(line)):
        return False
    title = line[number.end() :].lstrip(" :—–-")
    # "I. M. Pei" and "C. Smith" are names, unless other numerals go with them.
    return is_title(title) and not title[0].isdigit()
