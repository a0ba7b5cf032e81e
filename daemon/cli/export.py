"""`storycast export`: writes a past story as an illustrated HTML book, a video or a sound file."""

import argparse
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from daemon.api.status import StorySummary
from daemon.app.brands import read_brand
from daemon.app.episode import episode
from daemon.app.replay import replay
from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import interrupt_on_sigterm, prepare
from daemon.config.schema import ChannelSettings, Config
from daemon.config.state_folder import state_dir
from daemon.store import archive
from daemon.store.database import FILE_NAME, is_of_the_store, open_for_reading
from daemon.store.records import INTERIM
from daemon.system.errors import Failure, UsageError
from daemon.system.files import replace_whole
from daemon.system.tasks import run_to_the_end
from stages.outputs.recording import slug
from stages.playout.movie import SOUND_FORMATS

_FORMATS = ("html", "mp4", *SOUND_FORMATS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("--channel", help="default: the first in the config")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--list", action="store_true", help="list the stories that are kept")
    choice.add_argument("--story", type=int, metavar="N", help="default: the last finished one")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: a new file named for the story"
    )
    parser.add_argument(
        "--format", choices=_FORMATS, help="default: the extension of FILE, or else html"
    )


def _format(args: argparse.Namespace) -> str:
    suffix = args.output.suffix.lower().removeprefix(".") if args.output else ""
    if args.format and suffix in _FORMATS and suffix != args.format:
        raise UsageError(f"-o: {args.output} is no name for --format {args.format}")
    return args.format or (suffix if suffix in _FORMATS else "html")


def _choose(stories: list[StorySummary], number: int | None) -> StorySummary:
    for story in reversed(stories):
        if story.finished if number is None else story.number == number:
            return story
    if number is None:
        raise Failure(
            f"no story has finished yet; `--story {stories[-1].number}` exports the "
            "latest as far as it has aired"
        )
    raise Failure(f"there is no story {number}; `--list` shows those that are kept")


def _write(path: Path, page: str) -> None:
    """A failure leaves a file that was there as it was."""
    data = page.encode(errors="replace")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            replace_whole(path, data)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}; give another with -o") from None


def _settings(config: Config, channel: str) -> ChannelSettings:
    """A channel that has left the config keeps its stories."""
    return config.channels.get(channel.partition(INTERIM)[0]) or ChannelSettings()


def _read(
    db: sqlite3.Connection, kind: str, config: Config, channel: str, number: int
) -> str | list[archive.Kept] | None:
    if kind != "html":
        return archive.story_media(db, channel, number)
    brand = read_brand(_settings(config, channel))
    return archive.story_book(db, channel, number, None, brand, config.timezone)


def _write_media(
    path: Path, kind: str, config: Config, channel: str, title: str, story: list[archive.Kept]
) -> None:
    settings = _settings(config, channel)
    interrupt_on_sigterm()
    line = ProgressLine()
    with episode(path, kind, settings, title) as movie:
        run_to_the_end(replay(config, settings, story, movie, line.update))
    line.say(f"exported {movie.duration_s:.0f} s")


def run(args: argparse.Namespace) -> int:
    if (kind := _format(args)) != "html":
        prepare(args)
    config = config_from(args)
    channel = args.channel or next(iter(config.channels))
    store = state_dir(config) / FILE_NAME
    if args.output and is_of_the_store(args.output, store.parent):
        raise UsageError(f"-o: {args.output} is the store itself; give another file")
    try:
        with closing(open_for_reading(store.parent)) as db:
            db.execute("BEGIN")  # One snapshot, though the daemon prunes meanwhile.
            for name in archive.interims(db, channel):
                print(
                    f"storycast: {channel} also told stories while its place could not be read; "
                    f"`--channel {name}` reaches them",
                    file=sys.stderr,
                )
            if not (stories := archive.stories(db, channel)):
                known = ", ".join(config.channels)
                raise Failure(f"nothing has aired on {channel!r}; the config's channels: {known}")
            story = None if args.list else _choose(stories, args.story)
            content = story and _read(db, kind, config, channel, story.number)
    except sqlite3.Error as error:
        raise Failure(f"{store} cannot be read: {error}. If it is damaged, use a backup") from None
    if not story or not content:
        for each in stories:
            state = "finished" if each.finished else "unfinished"
            print(f"{each.number:>5}  {each.day_in(config.timezone)}  {state:<10}  {each.title}")
        return 0
    path = args.output or Path(f"{slug(channel)}-{story.number}-{slug(story.title)}.{kind}")
    if not args.output and os.path.lexists(path):
        raise Failure(f"{path} exists already; to replace it, name it with -o")
    if isinstance(content, str):
        _write(path, content)
    else:
        _write_media(path, kind, config, channel, story.title, content)
    if path.is_file():
        print(path)
    return 0
