"""A small question for the model, with the code that checks its answer and keeps it."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import regex

from stages.chunking.sentences import split_sentences
from stages.story.persona import Persona
from stages.story.planning.state import State
from stages.story.words import one_line
from stages.text.protocol import Exchange, Sampling, TextJob

_NOTES_SYSTEM = "You answer questions about story series."
# All channels share this cache, as the examples are most of each prompt. No channel has this name.
_NOTES_SLOT = "story notes"
_MOST_CHARACTERS = 400
_MARKUP = regex.compile(r"[*_#`]|^[ \t]*(?:[-•]|\d+[.)])[ \t]+", regex.M)
TAIL = (
    r"(?<=(?:\S+ ){5}\S+)(?:, (?:causing|leading|resulting|hoping) "
    r"|, which (?:made|led|caused|meant|helped|gave|allowed) "
    r"|, \p{Ll}+ing (?:an?|the|to|him|her|his|them|their|that|for|it|\p{Lu}\w*) )"
)
"""Where a sentence has said its thing, and a model would go on about what that leads to."""


class BadAnswer(Exception):
    """The answer cannot be used, for the reason given."""


@dataclass(frozen=True)
class Question:
    key: str
    """The same for each try at it."""
    job: TextJob
    check: Callable[[str], str]
    """From the reply to the answer. It changes nothing, and may raise `BadAnswer`."""
    keep: Callable[[str], None]
    """Takes an answer that moderation has passed."""
    do_without: Callable[[], None]
    """Settles the matter after the last try, so that the question is not asked again."""
    tries: int = 3


@dataclass(frozen=True)
class Desk:
    """What every step of planning works with."""

    channel: str
    persona: Persona
    state: State
    seed: int
    blocks: Callable[[str], bool]
    large: bool
    """The writer follows instructions, and need not be led by the first words of its reply."""

    def rng(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {self.channel} {self.state.turn} {purpose}")


def note_job(
    request: str, opening: str, examples: tuple[Exchange, ...], most: int, temperature: float = 0.3
) -> TextJob:
    """Asks for one sentence, in the manner of the examples."""
    return TextJob(
        slot=_NOTES_SLOT,
        system=_NOTES_SYSTEM,
        request=request,
        history=examples,
        opening=opening,
        target_tokens=2,
        min_tokens=2,
        max_tokens=most,
        sampling=Sampling(temperature=temperature, min_p=0.1),
    )


def stopped(clause: str) -> str:
    """With a full stop, unless it ends in a quotation that has one."""
    return clause if regex.search(r"[.!?]['\"”’]?$", clause) else f"{clause}."


def answer_line(reply: str, lead: str) -> str:
    """The line that begins with `lead`. A server may also go on from it, or leave it out."""
    lines = [one_line(line, _MOST_CHARACTERS) for line in _MARKUP.sub("", reply).splitlines()]
    lines = [line for line in lines if line and not line.endswith(":")]
    if not lines:
        raise BadAnswer("it is empty")
    if led := [line for line in lines if line.startswith(lead)]:
        return led[-1] if lead else led[0]
    return f"{lead} {lines[-1]}" if lines[-1][0].islower() else lines[-1]


def answer_sentence(reply: str, lead: str, cut_at: str = TAIL) -> str:
    """One finished sentence, with some words of the model's own."""
    sentence = "".join(split_sentences(answer_line(reply, lead))[:1])
    if (tail := regex.search(cut_at, sentence.removeprefix(lead))) and '"' not in sentence:
        sentence = sentence.removesuffix(tail.string[tail.start() :]) + "."
    if not regex.search(r"[.!]['\"”’]?$", sentence) or sentence.count('"') % 2:
        raise BadAnswer("it is no finished statement")
    if len(sentence.removeprefix(lead).split()) < 2:
        raise BadAnswer("it says nothing")
    return sentence
