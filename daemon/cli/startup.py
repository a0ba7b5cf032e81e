"""What the subcommands that do long work do first."""

import argparse
import signal
import sys

from daemon.config.load import module_folders
from daemon.observe.logs import start_logging
from daemon.system.paths import prepare_environment


def prepare(args: argparse.Namespace) -> None:
    start_logging()
    prepare_environment()
    # Last on the path, so that a user's own backend is found but can shadow nothing.
    sys.path.extend(module_folders(args.config))


def interrupt_on_sigterm() -> None:
    """It then ends as with Ctrl-C, which stops its workers and cleans up."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
