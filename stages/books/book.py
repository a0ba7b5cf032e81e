"""From a file to the headings and paragraphs that are read aloud."""

from pathlib import Path

from stages.books.blocks import Block
from stages.books.chapters import with_chapters, with_heading_lines_apart
from stages.books.formats import blocks_in
from stages.books.marks import without_notes, without_page_numbers, without_tags, words_joined
from stages.books.matter import (
    without_contents,
    without_editors_notes,
    without_licence,
    without_title_page,
)
from stages.books.plain import plain_blocks
from stages.chunking.sentences import split_sentences
from stages.runtime.textfile import TextFileError

_STEPS = (
    without_licence,
    without_tags,
    without_notes,
    without_page_numbers,
    words_joined,
    with_heading_lines_apart,
    without_contents,
    with_chapters,
    without_editors_notes,
    without_title_page,
)


def only_the_book(blocks: list[Block]) -> list[Block]:
    for step in _STEPS:
        blocks = step(blocks)
    return blocks


def blocks_of(text: str) -> list[Block]:
    return only_the_book(plain_blocks(text))


def load_book(path: Path) -> list[Block]:
    """Raise `TextFileError`, naming the file and what is wrong with it."""
    blocks = only_the_book(blocks_in(path))
    prose = (block.text for block in blocks if block.text and not block.heading)
    if not any(char.isalnum() for text in prose for char in "".join(split_sentences(text))):
        raise TextFileError(f"{path}: there is no text to read; add a paragraph")
    return blocks
