"""What the subcommands that run models do first and last."""

import argparse
import asyncio
import sys
from collections.abc import Coroutine
from typing import Any

from daemon.config.load import module_folders
from daemon.errors import Failure
from daemon.logs import start_logging
from daemon.paths import prepare_environment


def prepare(args: argparse.Namespace) -> None:
    start_logging()
    prepare_environment()
    # Last on the path, so that a user's own backend is found but can shadow nothing.
    sys.path.extend(module_folders(args.config))


def run_to_the_end(main: Coroutine[Any, Any, None]) -> None:
    """Run it, and take a `Failure` out of the groups that task scopes have wrapped it in."""
    try:
        asyncio.run(main)
    except ExceptionGroup as group:
        found: BaseException | None = group.subgroup(Failure)
        while isinstance(found, ExceptionGroup):
            found = found.exceptions[0]
        raise found or group from None
