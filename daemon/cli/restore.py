"""`storycast restore`: puts a backup in the place of the store."""

import argparse
from pathlib import Path

from daemon.cli.options import add_config_arguments, loaded_from
from daemon.config.state_folder import state_dir
from daemon.store.restore import restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="from `storycast backup`, or a copy of the store such as storycast.db.format-1",
    )
    add_config_arguments(parser)


def run(args: argparse.Namespace) -> int:
    folder = state_dir(loaded_from(args).config)
    restored = restore(args.file, folder)
    print(f"restored {args.file} into {folder} ({restored.contents})")
    if restored.replaced:
        print(f"the store that was there is kept as {restored.replaced}; restore that to undo this")
    if restored.edits:
        print("the backup's edits of channels are in force; Undo in Operate leads to earlier ones")
    return 0
