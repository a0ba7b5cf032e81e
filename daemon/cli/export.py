"""`storycast export`: writes a past story as an illustrated HTML book."""

import argparse
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from daemon.book import Leaf, book
from daemon.cli.options import add_config_arguments, config_from
from daemon.errors import Failure, UsageError
from daemon.paths import state_dir
from daemon.store import tables
from daemon.store.database import FILE_NAME, open_for_reading
from daemon.store.tables import Db, Entry
from stages.outputs.recording import slug


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("--channel", help="default: the first in the config")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--list", action="store_true", help="list the stories that are kept")
    choice.add_argument("--story", type=int, metavar="N", help="default: the last finished one")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: a new file named for the story"
    )


def _title(entry: Entry) -> str:
    printable = "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in entry.passage.title)
    return " ".join(printable.split()) or f"Story {entry.passage.story}"


def _day(entry: Entry) -> str:
    return (entry.aired_at or "")[:10]


def _choose(stories: list[Entry], number: int | None) -> Entry:
    for last in reversed(stories):
        if last.passage.closes_story if number is None else last.passage.story == number:
            return last
    if number is None:
        raise Failure(
            f"no story has finished yet; `--story {stories[-1].passage.story}` exports the "
            "latest as far as it has aired"
        )
    raise Failure(f"there is no story {number}; `--list` shows those that are kept")


def _book(db: Db, channel: str, last: Entry) -> str:
    entries = tables.story(db, channel, last.passage.story)
    pictures = (tables.picture(db, channel, entry.seq) for entry in entries)
    leaves = [
        Leaf(entry.passage.text, picture.jpeg if picture else None)
        for entry, picture in zip(entries, pictures, strict=True)
    ]
    byline = f"Told on {channel} · {_day(last)}"
    return book(_title(last), byline, leaves, last.passage.closes_story)


def _write(path: Path, page: str) -> None:
    """A failure leaves a file that was there as it was."""
    data = page.encode(errors="replace")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".storycast-export-{os.getpid()}")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}; give another with -o") from None


def run(args: argparse.Namespace) -> int:
    config = config_from(args)
    channel = args.channel or next(iter(config.channels))
    store = state_dir(config) / FILE_NAME
    if args.output and os.path.realpath(args.output) == os.path.realpath(store):
        raise UsageError(f"-o: {args.output} is the store itself; give another file")
    try:
        with closing(open_for_reading(store.parent)) as db:
            db.execute("BEGIN")  # One snapshot, though the daemon prunes meanwhile.
            if not (stories := tables.stories(db, channel)):
                known = ", ".join(config.channels)
                raise Failure(f"nothing has aired on {channel!r}; the config's channels: {known}")
            last = None if args.list else _choose(stories, args.story)
            page = _book(db, channel, last) if last else ""
    except sqlite3.Error as error:
        raise Failure(f"{store} cannot be read: {error}. If it is damaged, use a copy") from None
    if last is None:
        for each in stories:
            state = "finished" if each.passage.closes_story else "unfinished"
            print(f"{each.passage.story:>5}  {_day(each)}  {state:<10}  {_title(each)}")
        return 0
    path = args.output or Path(f"{slug(channel)}-{last.passage.story}-{slug(_title(last))}.html")
    if not args.output and os.path.lexists(path):
        raise Failure(f"{path} exists already; to replace it, name it with -o")
    _write(path, page)
    if path.is_file():
        print(path)
    return 0
