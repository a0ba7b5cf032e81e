"""Keeps the part of a model's reply that is story, and new."""

import regex

from stages.chunking.sentences import split_sentences
from stages.faults import Fault
from stages.story.memory import Memory, Run, runs
from stages.story.persona import Persona
from stages.story.voices import narration, open_mark
from stages.story.words import words

_REFRAIN_WORDS = 8
_MOST_SENTENCES = 40
_FINISHED = regex.compile(r"""[\p{Sentence_Terminal}…]["'”’»«“」』)]*[^\w"“]*$""")
_UNMARKED_SCRIPT = regex.compile(r"[\p{Thai}\p{Lao}]")
_LAYOUT = regex.compile(
    r"^[ \t]*(?:#.*|(?:[-*•+]|\d+[.)])[ \t].*|\*\*[^*\n]*\*\*:?|[(\[].*[)\]]"
    r"|\**(?i:title|chapter|scene|part|act|note|summary|moral|setting|characters)"
    r"(?: \w+)?\**(?::.*|\.?))[ \t]*$",
    regex.M,
)
_PREAMBLE = regex.compile(r"^\s*(?:sure|certainly|of course|okay|here)\b[^\n\"“]{0,120}:", regex.I)
# These are tried on narration only: a character may say anything.
_ASSISTANT = regex.compile(
    r"^(?:sure|certainly|of course|absolutely|okay)(?:!|, (?:here|I)\b|\.$)|^the end\W*$"
    r"|^here(?:['’]s| is| are)\b|\bI hope (?:you|this|that)\b|\blet me know\b|\bfeel free\b"
    r"|\b(?:would|do) you (?:like|want)\b|\bas an ai\b|\blanguage model\b|\bassistant[:,]"
    r"|\bI(?:['’]m| am) (?:sorry, but|happy to|glad you|here to)\b|\bto be continued\b"
    r"|\bI (?:can(?:not|['’]t)?|will|['’]ll) (?:help|assist|continue|write|provide)\b"
    r"|\b(?:this|next|last|final|following|previous) (?:scene|chapter)\b|\bthis (?:story|tale)\b"
    r"|\bthe (?:reader|protagonist|user|narrative|prompt|scene (?:ends|shifts|opens))\b"
    r"|\bthe story (?:ends|continues|begins|of how)\b|\bthanks? (?:you )?for (?:read|listen)"
    r"|\bwhat do you think\b|\ba listener\b|^(?:remember|earlier|characters):"
    r"|\b(?:in|use) the past tense\b",
    regex.I,
)
_LECTURE = regex.compile(
    r"\bthe moral\b|\b(?:valuable|important) lesson\b|\bthe (?:importance|true meaning|power) of\b"
    r"|\ba testament to\b|\ba reminder (?:that|of)\b|\bfrom that (?:day|moment) (?:on|forward)\b"
    r"|\b(?:learned|realized) that (?:sometimes|even|true|friendship|life)\b|\bever after\b"
    r"|\blittle did \w+ know\b|\ba (?:new(?:found)? )?sense of\b|\bno matter what\b"
    r"|\b(?:journey|adventure) (?:had|was) (?:only |just )+begun",
    regex.I,
)
_INNER_END = regex.compile(r"(?<=[.!?]) ")
_GOES_ON = regex.compile(r"[\p{Ll},;]")
_CLOSES_FIRST = regex.compile(r"""[^"“”]*[,.!?]["”](?!\S)""")
_CLOSER = {'"': '"', "“": "”", "„": "“", "«": "»", "»": "«", "「": "」", "『": "』", "‘": "’"}


def is_assistant_talk(text: str) -> bool:
    return _ASSISTANT.search(text) is not None


def _with_opening(reply: str, opening: str) -> str:
    """A model that is only asked for the opening may carry on from it, or from its last words."""
    reply = reply.lstrip(" \n.…") if opening else reply
    for word in regex.finditer(r"(?<!\S)\S*\w|(?<=[\"“])\w", opening, overlapped=True):
        tail = opening[word.start() :]
        if reply.startswith(tail) and (tail == opening or not reply[len(tail) :][:1].isalnum()):
            return opening[: word.start()] + reply
    if opening and (_GOES_ON.match(reply) or (open_mark(opening) and _CLOSES_FIRST.match(reply))):
        joined = reply[0] in ",;" or opening.endswith((' "', "“"))
        return f"{opening}{'' if joined else ' '}{reply}"
    return reply


def _whole(sentences: list[str]) -> list[str]:
    """Drop an unfinished last sentence, and close a quotation that the reply stopped inside."""
    if not sentences:
        return []
    *kept, last = sentences
    if not _FINISHED.search(last) and not _UNMARKED_SCRIPT.search(last):
        spoken = regex.match(r".*\w\w\w[.!?。！？](?= |\p{Han})", last) if open_mark(last) else None
        if not spoken:
            return kept
        last = spoken[0]
    mark = open_mark(" ".join([*kept, last])) and open_mark(last)
    return [*kept, last + _CLOSER.get(mark, "")]


def _is_story(sentence: str, told: str, instructions: set[Run]) -> bool:
    if not words(sentence) or sentence.endswith(":") or is_assistant_talk(told):
        return False
    if not regex.search(r"[\p{P}…]\W*$", sentence) and len(words(sentence)) <= 8:
        return False  # A heading without marks.
    own = runs(sentence)
    echo = len(own) > 1 and sum(run in instructions for run in own) > 0.8 * len(own)
    return not echo and not _LECTURE.search(told)


def edit(
    reply: str, opening: str, instructions: str, memory: Memory, persona: Persona
) -> list[str]:
    """Raise `Fault` unless the model itself wrote something new: its opening does not count."""

    def cut(text: str) -> list[str]:
        return split_sentences(text, persona.language_tag, persona.abbreviations)

    reply = _with_opening(_LAYOUT.sub("", _PREAMBLE.sub("", reply)), opening)
    sentences = _whole(cut(reply))[:_MOST_SENTENCES]
    given = cut(opening)
    asked = set(runs(instructions))
    kept: list[str] = []
    seen: set[Run] = set()
    new = repeats = 0
    for sentence in sentences:
        if sentence in given and sentence not in kept:
            kept.append(sentence)
            continue
        own = sentence.removeprefix(given[-1]) if given else sentence
        completes = own != sentence
        if not _is_story(sentence, narration(sentence), set() if completes else asked):
            continue
        # A quotation may hold several sentences, and the runs across their ends would count as new.
        parts = [part for part in _INNER_END.split(own) if len(words(part)) >= 4] or [own]
        found = [run for part in parts for run in runs(part)]
        old = sum(run in seen or memory.has(run) for run in found)
        if old < 0.6 * len(found):
            new += 1
        else:
            repeats += 1
            refrain = len(words(own)) <= _REFRAIN_WORDS and sentence not in kept
            if not refrain:
                continue
        kept.append(sentence)
        seen.update(found)
    if new:
        return kept
    if repeats:
        raise Fault("repetition", "the reply only repeats what the story has already told")
    raise Fault("empty_reply", "the reply holds no finished sentence of story")
