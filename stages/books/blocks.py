"""The headings and paragraphs that every format becomes, before sentences are cut."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

PARAGRAPH_CHARACTERS = 4000
_CUTS = (r"[.!?][\"”’]?\n", r"\w{4}[.!?][\"”’]? |[。！？।]", r"\s")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    """Empty if it is not read. It stays in the list, because a bookmark may lie in it."""
    mark: str
    """Of the text as the file has it. Stays the same when the paragraph is wrapped anew."""
    heading: bool = False
    gap: int = 1
    """The blank lines above it."""
    cut_from: str = ""
    """The mark of the paragraph that held it, if a heading was found inside that one."""

    @staticmethod
    def of(text: str, heading: bool = False, gap: int = 1) -> "Block":
        mark = hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]
        return Block(text, mark, heading, gap)

    def with_text(self, text: str) -> "Block":
        if not any(map(str.isalnum, text)):
            return replace(self, text="", heading=False)
        return self if text == self.text else replace(self, text=text)

    def silent(self) -> "Block":
        return self.with_text("")


def paragraphs(text: str, gap: int = 1) -> Iterator[Block]:
    """Sentences are cut a block at a time, so a very long paragraph is divided."""
    start = 0
    while start < len(text):
        part = text[start : start + PARAGRAPH_CHARACTERS]
        if start + len(part) < len(text):
            half = len(part) // 2
            cuts = (re.search(pattern, part[half:]) for pattern in _CUTS)
            part = part[: next((half + cut.end() for cut in cuts if cut), None)]
        if any(map(str.isalnum, part)):
            yield Block.of(part, gap=0 if start else gap)
        start += len(part)


def spoken(blocks: list[Block]) -> list[int]:
    """The places of the blocks that still have text."""
    return [at for at, block in enumerate(blocks) if block.text]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
