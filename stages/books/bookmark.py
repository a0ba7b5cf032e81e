"""A place in a book, and how it is found again after the file or our reading of it has changed."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from stages.books.blocks import Block, letters
from stages.books.marks import without_marks

_NEIGHBOURS = 3


class Bookmark(BaseModel):
    kind: Literal["reader"]
    story: NonNegativeInt
    title: str
    opening: bool
    block: NonNegativeInt
    sentence: NonNegativeInt
    marks: dict[int, str]
    """Of the blocks around the place, by their distance from it."""
    last: str
    next: str
    book: str = ""
    """Its name on a shelf."""


def marks_around(blocks: Sequence[Block], place: int) -> dict[int, str]:
    """What is not read is left out, since another book may have the same licence."""
    around = range(max(place - _NEIGHBOURS, 0), min(place + _NEIGHBOURS + 1, len(blocks)))
    return {at - place: blocks[at].mark for at in around if blocks[at].text or at == place}


def _as_read(sentence: str) -> str:
    """An older bookmark has sentences that still hold their footnote marks."""
    return letters(without_marks(sentence))


def _among_pieces(blocks: Sequence[Block], bookmark: Bookmark) -> int | None:
    """An older bookmark may lie in a paragraph that is now several blocks."""
    pieces = [at for at, block in enumerate(blocks) if block.cut_from == bookmark.marks.get(0)]
    if not pieces:
        return None
    if not bookmark.sentence:
        return pieces[0]
    texts = [letters(blocks[at].text) for at in pieces]
    last, following = _as_read(bookmark.last), _as_read(bookmark.next)
    start = "".join(texts).rfind(last + following) if following else -1
    offset = start + len(last) if start >= 0 else "".join(texts).rfind(following)
    return pieces[min(bisect_right([*accumulate(map(len, texts))], offset), len(pieces) - 1)]


def find_block(blocks: Sequence[Block], bookmark: Bookmark) -> int | None:
    """Each block that is still there votes for where the place now is."""
    if (piece := _among_pieces(blocks, bookmark)) is not None:
        return piece
    votes: dict[int, float] = {}
    for at, block in enumerate(blocks):
        for distance, wanted in bookmark.marks.items():
            if block.mark == wanted:
                # The block itself outvotes all others, and those before it those after.
                weight = 100 if distance == 0 else (4 if distance < 0 else 1) / abs(distance)
                guess = min(max(at - distance, 0), len(blocks) - 1)
                votes[guess] = votes.get(guess, 0) + weight
    if not votes:
        wanted_texts = [text for text in (bookmark.last, bookmark.next) if text]
        for at, block in enumerate(blocks):
            text = " ".join(block.text.split())
            if any(wanted in text for wanted in wanted_texts):
                votes[at] = 1
    return max(votes, key=lambda at: (votes[at], -abs(at - bookmark.block)), default=None)


def find_sentence(sentences: Sequence[str], bookmark: Bookmark) -> int:
    if not bookmark.last and not bookmark.next:
        return 0
    places = [at + 1 for at, text in enumerate(sentences) if text == bookmark.last]
    places = places or [at for at, text in enumerate(sentences) if text == bookmark.next]
    if not places:
        # The same words may now be cut into other sentences.
        texts = [letters(sentence) for sentence in sentences]
        whole, ends = "".join(texts), [*accumulate(map(len, texts))]
        last, following = _as_read(bookmark.last), _as_read(bookmark.next)
        found = re.finditer(f"{re.escape(last)}(?={re.escape(following) or '$'})", whole)
        places = [bisect_right(ends, each.end()) for each in found]
    # With neither sentence left, hearing a paragraph twice is better than missing it.
    return min(places, key=lambda at: abs(at - bookmark.sentence), default=0)
