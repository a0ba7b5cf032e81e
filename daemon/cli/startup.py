"""What the subcommands that run models do first."""

import argparse
import sys

from daemon.config.load import module_folders
from daemon.observe.logs import start_logging
from daemon.system.paths import prepare_environment


def prepare(args: argparse.Namespace) -> None:
    start_logging()
    prepare_environment()
    # Last on the path, so that a user's own backend is found but can shadow nothing.
    sys.path.extend(module_folders(args.config))
