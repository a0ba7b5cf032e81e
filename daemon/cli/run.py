"""`storycast run`: the daemon."""

import argparse

from daemon.cli.options import add_config_arguments, loaded_from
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
    loaded = loaded_from(args)
    if loaded.config.log_format == "json":
        start_json_logging()

    from daemon.app.service import run_service  # Slow to import, and a bad config needs none of it.

    reread = Rereader(args.config, lambda: loaded_from(args))
    run_to_the_end(run_service(loaded, reread, notifier))
    return 0
