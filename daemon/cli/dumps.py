"""`storycast dumps`: the log of what was taken off the air."""

import argparse
from collections.abc import Iterator

from daemon.cli.listing import Rows, add_listing_arguments, print_list

add_arguments = add_listing_arguments


def _lines(dumps: Rows) -> Iterator[str]:
    for dump in dumps:
        yield f"{dump['at']}  by {dump['by']}  Story {dump['story']}  {dump['title']}".rstrip()
        if dump["left_out"]:
            yield f"  ({dump['left_out']} earlier passages are not kept)"
        for each in dump["passages"]:
            yield f"  {'aired  ' if each['aired_at'] else 'unaired'}  {each['text']}"


def run(args: argparse.Namespace) -> int:
    return print_list(args, "dumps", _lines, "No story has been dumped.")
