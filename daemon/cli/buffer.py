"""`storycast buffer`: what is written and has not aired."""

import argparse
from collections.abc import Iterator
from itertools import groupby

from daemon.cli.listing import Rows, add_listing_arguments, print_list

add_arguments = add_listing_arguments


def _lines(passages: Rows) -> Iterator[str]:
    for (story, title), found in groupby(passages, lambda each: (each["story"], each["title"])):
        yield f"Story {story}  {title}".rstrip()
        yield from (f"  {each['text']}" for each in found)


def run(args: argparse.Namespace) -> int:
    return print_list(args, "buffer", _lines, "The buffer is empty.")
