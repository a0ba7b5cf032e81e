"""`storycast run`: the daemon."""

import argparse

from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.startup import prepare
from daemon.config.reread import Rereader
from daemon.observe.log_relay import start_json_logging
from daemon.system.notify import Notifier
from daemon.system.tasks import run_to_the_end


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)


def run(args: argparse.Namespace) -> int:
    notifier = Notifier.from_environment()
    prepare(args)
    config = config_from(args)
    if config.log_format == "json":
        start_json_logging()

    from daemon.app.service import run_service  # Slow to import, and a bad config needs none of it.

    reread = Rereader(args.config, lambda: config_from(args))
    run_to_the_end(run_service(config, reread, notifier))
    return 0
