"""`storycast backup`: writes the store, the rejected outputs and the edits to one file."""

import argparse
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from daemon.cli.options import add_config_arguments, loaded_from
from daemon.config.state_folder import state_dir
from daemon.store.backup import back_up
from daemon.store.database import is_of_the_store
from daemon.system.errors import Failure, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: a new file named for the time"
    )


def run(args: argparse.Namespace) -> int:
    folder = state_dir(loaded_from(args).config)
    path = args.output or Path(f"storycast-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip")
    if not args.output and os.path.lexists(path):
        raise Failure(f"{path} exists already; to replace it, name it with -o")
    if is_of_the_store(path, folder):
        raise UsageError(f"-o: {path} is the store itself; give another file")
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"-o: {path} is not a plain file; give the name of one")
    contents = back_up(folder, Path(os.path.realpath(path)))
    print(f"backed up {folder} ({contents}), without recordings or the config", file=sys.stderr)
    print(path)
    return 0
