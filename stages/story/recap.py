"""The line with which a story is taken up again after a break."""

from stages.chunking.grouping import join_sentences
from stages.chunking.sentences import split_sentences
from stages.runtime.wording import ENGLISH, wording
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
    words = wording(persona.language_tag)
    if is_english(persona) or words is not ENGLISH:
        lead = words.back_to_title.format(title=title) if title else words.back
    else:
        lead = f"{title}. …" if title else "…"
    text = f"{lead} {join_sentences(kept)}"
    lines, language = lines_for(text, persona), persona.language_tag
    return Passage(text, lines, story=last.story, title=last.title, language=language)
