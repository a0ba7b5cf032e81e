"""What a listener gets from a book."""

from itertools import groupby
from pathlib import Path

from stages.books.reader import Reader
from stages.story.persona import Persona

INPUTS = Path(__file__).with_name("inputs")


def turn(reader):
    reader.next_job()
    draft = reader.read("")
    return reader.commit(draft, len(draft.sentences))


def stories(path, saved=None):
    """Each title with its text, up to the end."""
    reader, passages = Reader(path, Persona(), saved), []
    while not reader.at_end():
        passages += turn(reader)
    groups = groupby(passages, lambda each: (each.story, each.title))
    return [(title, " ".join(each.text for each in group)) for (_, title), group in groups]
