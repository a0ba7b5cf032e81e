"""`storycast init`: writes a commented config to start from."""

import argparse
import os
import shlex
from pathlib import Path

from daemon.config.starter import SCHEMA_NAME, schema_text, starter_text, starters
from daemon.system.errors import Failure, UsageError
from daemon.system.files import keep_old, write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        default=Path("storycast.yaml"),
        metavar="FILE",
        help="where to write it (default: %(default)s)",
    )
    parser.add_argument(
        "--profile",
        type=str.lower,
        choices=starters(),
        default="default",
        help="the shipped profile to start from",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace FILE, keeping the old one as FILE.old"
    )


def run(args: argparse.Namespace) -> int:
    file: Path = args.file
    taken = os.path.lexists(file)
    if (taken and not os.path.isfile(file)) or not os.path.isdir(file.parent):
        raise UsageError(f"{file} must name a file in a folder that exists")
    if file.name == SCHEMA_NAME:
        raise UsageError(f"{SCHEMA_NAME} is the name of the schema; choose another")
    if taken and not args.force:
        raise Failure(f"{file} exists already; name another file, or replace it with --force")
    write_whole(file.with_name(SCHEMA_NAME), schema_text())
    if taken:
        print(f"kept the old file as {keep_old(file)}")
    write_whole(file, starter_text(args.profile))
    name = shlex.quote(str(file))
    print(f"wrote {file}, and {SCHEMA_NAME} beside it for your editor. Edit it, then:")
    print(f"  storycast doctor -c {name}\n  storycast run -c {name}")
    return 0
