"""Divides a passage between the narrator and the characters who speak in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from stages.chunking.grouping import join_for_speech
from stages.chunking.sentences import split_sentences
from stages.chunking.spoken import spoken_text
from stages.segment import Line
from stages.speech.protocol import SpeechJob
from stages.story.persona import Persona
from stages.story.roles import give_roles, people_of
from stages.story.words import mentions

_CLOSERS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』", "‘": "’"}
_SENTENCE_END = regex.compile(r"(?<!\b(?:Mr|Mrs|Ms|Dr))[.!?。！？]+\s*")
_SAYS = regex.compile(
    r"\b(?:sa(?:id|ys)|ask|repli|answer|whisper|cri|call|shout|mutter|murmur|add|exclaim|growl"
    r"|told|snapp|yell|explain)(?:e?d|e?s)?\b"
)
_PRONOUN = regex.compile(r"\s*(?:he|she|it|they)\b", regex.I)


@dataclass(frozen=True)
class Quote:
    """A quotation that is still open where a passage ends."""

    mark: str
    speaker: str | None


def _split(text: str, mark: str) -> list[tuple[str, str]]:
    """Stretches of text, each with the mark that opened it; narration has none.

    The last stretch, which may be empty, has a mark only if its quotation is still open.
    """
    parts, start = [], 0
    for at, char in enumerate(text):
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        starts_word = not before.strip() and after.isalnum()
        if mark and char in _CLOSERS[mark] and not (char == "’" and after.isalpha()):
            # A straight mark before a word opens: the earlier quotation was never closed.
            reopens = char == '"' and starts_word
            end = at if reopens else at + 1
            parts.append((text[start:end], mark))
            start, mark = end, char if reopens else ""
        elif not mark and char in _CLOSERS and not (char == '"' and _closes(before, after)):
            parts.append((text[start:at], ""))
            start, mark = at, char
    return [*parts, (text[start:], mark)]


def _closes(before: str, after: str) -> bool:
    return bool(before.strip()) and not after.strip()


def open_mark(text: str) -> str:
    """The mark of a quotation that `text` leaves open, if any."""
    return _split(text, "")[-1][1]


def narration(text: str) -> str:
    return " ".join(part.strip() for part, mark in _split(text, "") if not mark).strip()


def _subject(sentence: str, names: list[str]) -> str | None:
    """Who does the thing: not the one spoken to, as in "said the sailor to Mira"."""
    for start, _, name in mentions(sentence, names):
        lead = sentence[:start]
        told = _SAYS.search(lead) and not _SAYS.match(lead.strip())
        if not told and not regex.search(r"\b(?:to|at|of|with|on)(?: the)? $", lead):
            return name
    return None


def _speaker(before: str, quote: str, after: str, last: str | None, names: list[str]) -> str | None:
    earlier = [part for part in _SENTENCE_END.split(before) if part.strip()]
    tag = _SENTENCE_END.split(after)[0]
    leads_in = before.rstrip().endswith((",", ":", "："))
    runs_on = quote.rstrip()[-2:-1] == "," or tag.lstrip(" ,")[:1].islower()
    tags_next = after == tag and after.rstrip().endswith((",", ":", "："))
    if not leads_in and (runs_on or (_SAYS.search(tag) and not tags_next)):
        if not _PRONOUN.match(tag):
            return _subject(tag, names)
    elif not earlier:
        return _subject(tag, names) if not tags_next else None
    for sentence in reversed(earlier):
        if not _PRONOUN.match(sentence):
            return _subject(sentence, names)
    return last if earlier else None


def cast_lines(
    text: str,
    persona: Persona,
    carried: Quote | None,
    others: Sequence[str] = (),
    roles: Mapping[str, str] | None = None,
) -> tuple[tuple[Line, ...], Quote | None]:
    """`lines_for`, given the quotation that the last passage left open; and the one left now.

    `others` may speak too, though the persona does not name them. Without `roles`, the persona's
    cast get theirs.
    """
    voices = {character.name: character.voice for character in persona.cast}
    roles = give_roles(persona, people_of(persona.cast)) if roles is None else roles
    names = [*dict.fromkeys((*voices, *others))]
    parts = _split(text, carried.mark if carried else "")
    stretches: list[tuple[str, str | None]] = []
    speaker = None
    for index, (part, mark) in enumerate(parts):
        if mark and index == 0 and carried:
            speaker = carried.speaker
        elif mark:
            before = parts[index - 1][0] if index and not parts[index - 1][1] else ""
            after = "".join(text for text, quoted in parts[index + 1 : index + 2] if not quoted)
            speaker = _speaker(before, part, after, speaker, names)
        who = speaker if mark else None
        if stretches and (stretches[-1][1] == who or not part.strip()):
            stretches[-1] = (stretches[-1][0] + part, stretches[-1][1])
        else:
            stretches.append((part, who))
    lines = []
    for part, who in stretches:
        role = roles.get(who or "", "")
        voice = voices.get(who or "") or (None if role else persona.voice)
        lines.append(Line(spoken_text(part).strip(), voice, who, role))
    still_open = Quote(parts[-1][1], speaker) if parts[-1][1] else None
    return tuple(line for line in lines if any(c.isalnum() for c in line.text)), still_open


def lines_for(text: str, persona: Persona) -> tuple[Line, ...]:
    """What is spoken, and by whom. Dialogue with no clear speaker stays with the narrator."""
    return cast_lines(text, persona, None)[0]


def lines_of_text(text: str, persona: Persona) -> tuple[Line, ...]:
    """`lines_for` a text that is not yet cut into sentences. Each of its lines ends in a pause."""
    language, known = persona.language_tag, persona.abbreviations
    sentences = split_sentences("\n\n".join(text.splitlines()), language, known)
    return lines_for(join_for_speech(sentences), persona)


def speech_job(lines: tuple[Line, ...], persona: Persona, pause_s: float = 0.0) -> SpeechJob:
    taken = tuple(one.voice for one in persona.cast if one.voice)
    pronounce = tuple(persona.pronounce.items())
    language = persona.language_tag
    return SpeechJob(lines, persona.speed, pause_s, language, persona.voice, taken, pronounce)
