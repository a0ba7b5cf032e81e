"""`storycast run`: the daemon."""

import argparse
import signal

from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.startup import prepare, run_to_the_end
from daemon.notify import Notifier


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)


def run(args: argparse.Namespace) -> int:
    # A reload that comes before its handler is there would end the process.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    notifier = Notifier.from_environment()
    prepare(args)
    config = config_from(args)

    from daemon.service import run_service  # Slow to import, and a bad config needs none of it.

    run_to_the_end(run_service(config, lambda: config_from(args), notifier))
    return 0
