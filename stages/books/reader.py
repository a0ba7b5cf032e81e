"""Tells a story from a book, or from a folder of them, with no model."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from stages.books.blocks import Block
from stages.books.bookmark import Bookmark, find_block, find_sentence, marks_around
from stages.books.formats import TEXT_BYTES
from stages.books.shelf import Book, Shelf
from stages.chunking.grouping import Grouper, join_for_speech, join_sentences
from stages.chunking.sentences import split_sentences
from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.protocol import Draft
from stages.story.voices import lines_for

LIMIT_BYTES = TEXT_BYTES

_TITLE_CHARACTERS = 120


class _Place(NamedTuple):
    block: int = 0
    sentence: int = 0


@dataclass(frozen=True)
class _Item:
    """A sentence or a title."""

    place: _Place
    text: str
    heading: bool


class Reader:
    def __init__(self, path: Path, persona: Persona, saved: str | None = None) -> None:
        self._persona = persona
        self._shelf = Shelf(path)
        self._place = _Place()
        self._story = 0
        self._title = ""
        self._opening = True
        self._quick = True
        self._turn: list[_Item] = []
        self._edited: Book | None = None
        self._following: Book | None = None
        bookmark = None if saved is None else self._resume(saved)
        self._book = self._shelf.open(bookmark.book if bookmark else "")
        if bookmark and bookmark.book in ("", self._book.name):
            self._title, self._opening = bookmark.title, bookmark.opening
            self._go_to(bookmark)

    def load_changes(self) -> None:
        """The slow part of `next_job`, which another thread may do just before it."""
        self._edited = self._shelf.edited(self._book) or self._edited
        if self._shelf.is_folder and not (self._edited or self._following) and self._finished():
            self._following = self._shelf.after(self._book)

    def next_job(self) -> None:
        """No model is asked. This is the moment to take up an edited file, or the next book."""
        self.load_changes()
        if self._following:
            self._book, self._turn = self._following, []
            self._place, self._title, self._opening = _Place(), "", True
        elif self._edited:
            bookmark = self._bookmark()
            self._book, self._turn = self._edited, []
            self._go_to(bookmark)
        self._edited = self._following = None

    def read(self, reply: str) -> Draft:
        """One segment's sentences. A title comes before them, so that it is moderated too."""
        self._turn = self._gather(self._place)
        if not (self._turn or self._shelf.is_folder):
            self._turn = self._gather(_Place())
        return Draft(tuple(item.text for item in self._turn))

    def commit(self, draft: Draft, allowed: int) -> Sequence[Passage]:
        turn, self._turn = self._turn, []
        if not turn or draft.sentences != tuple(item.text for item in turn):
            return ()
        if turn[0].heading or turn[0].place < self._place:
            self._opening = True
            self._title = turn[0].text if turn[0].heading and allowed else ""
        # A file cannot be written again, so the refused sentence is passed over.
        last = turn[min(allowed, len(turn) - 1)].place
        self._place = _Place(last.block, last.sentence + 1)
        sentences = [item.text for item in turn[:allowed] if not item.heading]
        if not (text := join_sentences(sentences)):
            return ()
        opens, self._opening, self._quick = self._opening, False, False
        self._story += opens
        following = next(self._items(self._place), None)
        closes = following is None or following.heading
        lines = lines_for(join_for_speech(sentences), self._persona)
        return (Passage(text, lines, text, self._story, self._title, opens, closes),)

    def at_end(self) -> bool:
        """The next turn would start again from the top. On a shelf this may load a book."""
        if not self._finished():
            return False
        self.load_changes()
        return not (self._following and self._shelf.in_order(self._book, self._following))

    def give_up(self) -> None:
        self._turn = []

    def suggest(self, text: str) -> bool:
        return False

    def set_fact(self, name: str, value: str) -> None:
        """A finished text has no room for facts."""

    def new_story(self) -> None:
        """Go to the next heading, or from the last chapter to the top of the next book."""
        start = self._place.block + (self._place.sentence > 0)
        ahead = (at for at in range(start, len(self._blocks)) if self._blocks[at].heading)
        end = _Place(len(self._blocks) - 1, len(self._cut(self._blocks[-1])))
        self._place = next(map(_Place, ahead), end if self._shelf.is_folder else _Place())
        self._title, self._opening, self._quick, self._turn = "", True, True, []

    def forget(self, story: int, with_later: bool) -> None:
        """A book owes nothing to its earlier chapters, so only the present one is left."""
        if story == self._story:
            self.new_story()

    def renumber(self, story: int, by: int) -> None:
        self._story += by

    def save(self) -> str:
        return self._bookmark().model_dump_json()

    @property
    def _blocks(self) -> Sequence[Block]:
        return self._book.blocks

    def _finished(self) -> bool:
        return all(item.heading for item in self._items(self._place))

    def _cut(self, block: Block) -> list[str]:
        if not block.text:
            return []
        found = split_sentences(block.text, self._persona.language_tag, self._persona.abbreviations)
        if block.heading:
            return [join_sentences(found)[:_TITLE_CHARACTERS]] if found else []
        return [sentence for sentence in found if any(map(str.isalnum, sentence))]

    def _items(self, start: _Place) -> Iterator[_Item]:
        for at in range(start.block, len(self._blocks)):
            block = self._blocks[at]
            for index, text in enumerate(self._cut(block)):
                if (at, index) >= start:
                    yield _Item(_Place(at, index), text, block.heading)

    def _gather(self, start: _Place) -> list[_Item]:
        """Of several headings in a row the last is the title. Empty at the end of the file."""
        title: list[_Item] = []
        body: list[_Item] = []
        grouper = Grouper(quick_start=self._quick)
        for item in self._items(start):
            if item.heading and body:
                break
            if item.heading:
                title = [item]
                continue
            segments = grouper.add(item.text)
            if not segments or segments[0] != join_sentences([one.text for one in body]):
                body.append(item)
            if segments:
                break
        return title + body if body else []

    def _bookmark(self) -> Bookmark:
        block, sentence = self._place
        sentences = self._cut(self._blocks[block])
        return Bookmark(
            kind="reader",
            story=self._story,
            title=self._title,
            opening=self._opening,
            block=block,
            sentence=sentence,
            marks=marks_around(self._blocks, block),
            last=sentences[sentence - 1] if 0 < sentence <= len(sentences) else "",
            next=sentences[sentence] if sentence < len(sentences) else "",
            book=self._book.name,
        )

    def _resume(self, saved: str) -> Bookmark | None:
        """Any teller's state gives the number of the story."""
        with suppress(ValueError, TypeError, KeyError, OverflowError):
            self._story = max(int(json.loads(saved)["story"]), 0)
            return Bookmark.model_validate_json(saved)
        return None

    def _go_to(self, bookmark: Bookmark) -> None:
        at_top = (bookmark.block, bookmark.sentence) == (0, 0)
        block = None if at_top else find_block(self._blocks, bookmark)
        if block is None:
            self._place, self._title, self._opening = _Place(), "", True
        else:
            self._place = _Place(block, find_sentence(self._cut(self._blocks[block]), bookmark))
