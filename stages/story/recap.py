"""The line with which a story is taken up again after a break."""

from stages.chunking.grouping import join_sentences
from stages.chunking.sentences import split_sentences
from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.voices import lines_for
from stages.story.world import is_english

# "Yes," said Mira. reminds nobody of anything.
_LEAST_CHARACTERS = 60


def recap_of(last: Passage, persona: Persona) -> Passage:
    """It needs no model and no moderation, for it repeats the title and words that have aired."""
    sentences = split_sentences(last.text, persona.language)
    kept: list[str] = []
    while sentences and len(join_sentences(kept)) < _LEAST_CHARACTERS:
        kept.insert(0, sentences.pop())
    title = last.title.strip().rstrip(".")
    if is_english(persona):
        lead = f"Now back to {title or 'our story'}. This is where we left it:"
    else:
        lead = f"{title}. …" if title else "…"
    text = f"{lead} {join_sentences(kept)}"
    return Passage(text, lines_for(text, persona), story=last.story, title=last.title)
