"""The labelled passages beside this file, and passages from books."""

import random
from dataclasses import dataclass
from pathlib import Path

from stages.books.reader import Reader
from stages.story.persona import Persona


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    """A reason to refuse it, `fit`, or `general` for what suits all but children."""
    language: str = "en"


def labelled(*names):
    found = []
    for name in names:
        _, *sections = Path(__file__).with_name(f"{name}.txt").read_text().split("\n# ")
        for section in sections:
            heading, *lines = section.splitlines()
            found += [Example(line, *heading.split()) for line in lines if line]
    return found


def from_book(path, count, language="en"):
    """A seeded sample of the passages that a channel would make of it."""
    reader, found = Reader(Path(path), Persona(language=language)), []
    while not reader.at_end():
        reader.next_job()
        draft = reader.read("")
        found += [each.text for each in reader.commit(draft, len(draft.sentences))]
    sample = random.Random(0).sample(found, min(count, len(found)))
    return [Example(text, "fit", language) for text in sample]
