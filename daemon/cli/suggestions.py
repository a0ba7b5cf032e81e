"""`storycast suggestions`: those that wait for approval."""

import argparse
from collections.abc import Iterator

from daemon.cli.listing import Rows, add_listing_arguments, print_list

add_arguments = add_listing_arguments


def _lines(waiting: Rows) -> Iterator[str]:
    return (f"{each['id']}  {each['from']}  {each['text']}" for each in waiting)


def run(args: argparse.Namespace) -> int:
    return print_list(args, "suggestions", _lines, "No suggestion is waiting for approval.")
