"""The books that a `read` names: one file, or those of a folder in natural order."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes

from natsort import natsort_keygen, ns

from stages.books.blocks import Block
from stages.books.book import load_book
from stages.books.formats import SUFFIXES
from stages.runtime.folders import files_under
from stages.runtime.textfile import TextFileError

MOST_BOOKS = 10_000

_order = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)
_log = logging.getLogger(__name__)
_Stamp = tuple[int, int] | None


@dataclass(frozen=True)
class Book:
    name: str
    """Its path within the folder. Empty when there is no folder."""
    blocks: list[Block]


def _stamp(path: Path) -> _Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _place(name: str) -> tuple[object, str]:
    return _order(unquote(name)), name


class Shelf:
    """Holds no book itself, so that only the one being read takes memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.is_folder = os.path.isdir(path)
        self._stamps: dict[str, _Stamp] = {}
        self._refusals: dict[str, str] = {}

    def open(self, name: str) -> Book:
        """The book of that name, or else the next one that can be read."""
        if not self.is_folder:
            return self._load("")
        files = self._files()
        return self._first_of(files, sum(_place(each) < _place(name) for each in files))

    def after(self, book: Book) -> Book:
        """The first follows the last. If none can be read any more, it is the same book again."""
        try:
            files = self._files()
            return self._first_of(files, sum(_place(each) <= _place(book.name) for each in files))
        except TextFileError as error:
            _log.warning("%s; reading the last book again", error)
            return book

    def in_order(self, book: Book, following: Book) -> bool:
        return _place(book.name) < _place(following.name)

    def edited(self, book: Book) -> Book | None:
        """A new copy, if the file has changed and can still be read."""
        if _stamp(self._file(book.name)) != self._stamps.get(book.name):
            try:
                return self._load(book.name)
            except TextFileError as error:
                _log.warning("%s; reading on from the last good copy", error)
        return None

    def problems(self) -> Iterator[str]:
        """Reads every book."""
        try:
            names = self._files() if self.is_folder else [""]
        except TextFileError as error:
            yield str(error)
            return
        for name in names:
            try:
                self._load(name)
            except TextFileError as error:
                yield str(error)

    def _files(self) -> list[str]:
        found = [*islice(files_under(self._path, SUFFIXES), MOST_BOOKS + 1)]
        if len(found) > MOST_BOOKS:
            raise TextFileError(f"{self._path}: more than the limit of {MOST_BOOKS:,} books")
        # Word leaves a `~$` file beside a document that is open.
        paths = (path.relative_to(self._path) for path in found if path.name[:2] != "~$")
        # Quoted, because a bookmark is UTF-8 and a file's name need not be.
        if names := [quote(os.fsencode(path)) for path in paths]:
            return sorted(names, key=_place)
        raise TextFileError(f"{self._path}: there is no book in this folder; add one")

    def _file(self, name: str) -> Path:
        return self._path / os.fsdecode(unquote_to_bytes(name))

    def _first_of(self, names: list[str], start: int) -> Book:
        self._stamps = {name: self._stamps[name] for name in names if name in self._stamps}
        self._refusals = {name: self._refusals[name] for name in names if name in self._refusals}
        for name in names[start:] + names[:start]:
            try:
                return self._load(name)
            except TextFileError as error:
                if self._refusals.get(name) != str(error):
                    _log.warning("%s; passing over it", error)
                self._refusals[name] = str(error)
        raise TextFileError(f"no book in {self._path} can be read: {self._refusals[names[0]]}")

    def _load(self, name: str) -> Book:
        path = self._file(name)
        self._stamps[name] = _stamp(path)
        blocks = load_book(path)
        self._refusals.pop(name, None)
        if name and not next(block for block in blocks if block.text).heading:
            title = Path(unquote(name)).stem.replace("_", " ")
            blocks.insert(0, Block.of(f"# {title}", heading=True))
        return Book(name, blocks)
