"""What the commands share that print one of a channel's lists."""

import argparse
import json
from collections.abc import Callable, Iterable
from typing import Any

from daemon.cli.client import Client, add_client_arguments, printable

Rows = list[dict[str, Any]]


def add_listing_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print them as the daemon gives them")
    add_client_arguments(parser)


def print_list(
    args: argparse.Namespace, what: str, lines: Callable[[Rows], Iterable[str]], if_empty: str
) -> int:
    found = Client.from_arguments(args).listed(what)
    if args.json:
        print(json.dumps(found, indent=2))
    else:
        print("\n".join(map(printable, lines(found))) if found else if_empty)
    return 0
