"""Tells a story from a text or Markdown file, with no model."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, NonNegativeInt

from stages.books.blocks import Block, blocks_of
from stages.chunking.grouping import Grouper, join_sentences
from stages.chunking.sentences import split_sentences
from stages.runtime.textfile import TextFileError, read_text
from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.protocol import Draft
from stages.story.voices import lines_for

LIMIT_BYTES = 8 * 2**20

_TITLE_CHARACTERS = 120
_NEIGHBOURS = 3
_log = logging.getLogger(__name__)


class _Place(NamedTuple):
    block: int = 0
    sentence: int = 0


@dataclass(frozen=True)
class _Item:
    """A sentence or a title."""

    place: _Place
    text: str
    heading: bool


class _Bookmark(BaseModel):
    """A place, with enough of what surrounds it to find it again in an edited file."""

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


class Reader:
    def __init__(self, path: Path, persona: Persona, saved: str | None = None) -> None:
        self._path = path
        self._persona = persona
        self._stamp = self._file_stamp()
        self._blocks = self._load()
        self._changed: list[Block] = []
        self._place = _Place()
        self._story = 0
        self._title = ""
        self._opening = True
        self._quick = True
        self._turn: list[_Item] = []
        if saved is not None:
            self._resume(saved)

    def load_changes(self) -> None:
        """The slow part of `next_job`, which another thread may do just before it."""
        if (stamp := self._file_stamp()) == self._stamp:
            return
        self._stamp = stamp
        try:
            self._changed = self._load()
        except TextFileError as error:
            _log.warning("%s; reading on from the last good copy", error)

    def next_job(self) -> None:
        """No model is asked. This is the moment to notice that the file has changed."""
        self.load_changes()
        if self._changed:
            bookmark = self._bookmark()
            self._blocks, self._changed, self._turn = self._changed, [], []
            self._go_to(bookmark)

    def read(self, reply: str) -> Draft:
        """One segment's sentences. A title comes before them, so that it is moderated too."""
        self._turn = self._gather(self._place) or self._gather(_Place())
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
        text = join_sentences([item.text for item in turn[:allowed] if not item.heading])
        if not text:
            return ()
        opens, self._opening, self._quick = self._opening, False, False
        self._story += opens
        following = next(self._items(self._place), None)
        closes = following is None or following.heading
        lines = lines_for(text, self._persona)
        return (Passage(text, lines, text, self._story, self._title, opens, closes),)

    def at_end(self) -> bool:
        """The next turn would start again from the top."""
        return not self._gather(self._place)

    def give_up(self) -> None:
        self._turn = []

    def suggest(self, text: str) -> bool:
        return False

    def set_fact(self, name: str, value: str) -> None:
        """A finished text has no room for facts."""

    def new_story(self) -> None:
        """Go to the next heading, or from the last chapter to the top."""
        start = self._place.block + (self._place.sentence > 0)
        ahead = (at for at in range(start, len(self._blocks)) if self._blocks[at].heading)
        self._place = _Place(next(ahead, 0))
        self._title, self._opening, self._quick, self._turn = "", True, True, []

    def save(self) -> str:
        return self._bookmark().model_dump_json()

    def _file_stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_mtime_ns, status.st_size
        return None

    def _load(self) -> list[Block]:
        if self._file_stamp() and not self._path.is_file():
            # Opening a pipe would wait for ever.
            raise TextFileError(f"{self._path}: not a plain file; name a text or Markdown file")
        blocks = blocks_of(read_text(self._path, LIMIT_BYTES, prose=True))
        if not any(self._cut(block) for block in blocks if not block.heading):
            raise TextFileError(f"{self._path}: there is no text to read; add a paragraph")
        return blocks

    def _cut(self, block: Block) -> list[str]:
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

    def _bookmark(self) -> _Bookmark:
        block, sentence = self._place
        around = range(max(block - _NEIGHBOURS, 0), min(block + _NEIGHBOURS + 1, len(self._blocks)))
        sentences = self._cut(self._blocks[block])
        return _Bookmark(
            kind="reader",
            story=self._story,
            title=self._title,
            opening=self._opening,
            block=block,
            sentence=sentence,
            marks={at - block: self._blocks[at].mark for at in around},
            last=sentences[sentence - 1] if 0 < sentence <= len(sentences) else "",
            next=sentences[sentence] if sentence < len(sentences) else "",
        )

    def _resume(self, saved: str) -> None:
        try:
            bookmark = _Bookmark.model_validate_json(saved)
        except ValueError:
            with suppress(ValueError, TypeError, KeyError, OverflowError):
                self._story = max(int(json.loads(saved)["story"]), 0)
            return
        self._story, self._title, self._opening = bookmark.story, bookmark.title, bookmark.opening
        self._go_to(bookmark)

    def _go_to(self, bookmark: _Bookmark) -> None:
        at_top = (bookmark.block, bookmark.sentence) == (0, 0)
        block = None if at_top else self._find_block(bookmark)
        if block is None:
            self._place, self._title, self._opening = _Place(), "", True
            return
        sentences = self._cut(self._blocks[block])
        places = [at + 1 for at, text in enumerate(sentences) if text == bookmark.last]
        places = places or [at for at, text in enumerate(sentences) if text == bookmark.next]
        # With neither sentence left, hearing a paragraph twice is better than missing it.
        nearest = min(places, key=lambda at: abs(at - bookmark.sentence), default=0)
        self._place = _Place(block, nearest)

    def _find_block(self, bookmark: _Bookmark) -> int | None:
        """Each block that is still there votes for where the place now is."""
        votes: dict[int, float] = {}
        for at, block in enumerate(self._blocks):
            mark = block.mark
            for distance, wanted in bookmark.marks.items():
                if mark == wanted:
                    # The block itself outvotes all others, and those before it those after.
                    weight = 100 if distance == 0 else (4 if distance < 0 else 1) / abs(distance)
                    guess = min(max(at - distance, 0), len(self._blocks) - 1)
                    votes[guess] = votes.get(guess, 0) + weight
        if not votes:
            wanted_texts = [text for text in (bookmark.last, bookmark.next) if text]
            for at, block in enumerate(self._blocks):
                text = " ".join(block.text.split())
                if any(wanted in text for wanted in wanted_texts):
                    votes[at] = 1
        return max(votes, key=lambda at: (votes[at], -abs(at - bookmark.block)), default=None)
