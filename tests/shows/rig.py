"""A family channel, and what must hold of all that it airs."""

import re
from datetime import datetime
from itertools import groupby, pairwise

from rigs.simulated_schedule import SimulatedSchedule

BEDTIME = {"premise": "Bao the octopus shelves books.", "gentle": True, "speed": 0.9}


def at(time):
    return f"2027-01-04T{time}+00:00"


def moment(time):
    return datetime.fromisoformat(time).timestamp()


def family(folder, start, schedule=(), **settings):
    """`schedule` has entries such as `19:00 bedtime`. The book counts its sentences."""
    lines = (
        f"Chapter {n // 24 + 1}\n\n" * (n % 24 == 0)
        + f"This is sentence {n} of the book, and it goes on for some time yet.\n\n"
        for n in range(240)
    )
    (folder / "book.txt").write_text("".join(lines))
    shows = {"bedtime": BEDTIME, "book": {"read": folder / "book.txt"}}
    settings = {"shows": shows, "schedule": entries(*schedule), "detours": 0} | settings
    return SimulatedSchedule(folder, start, **settings)


def entries(*lines):
    return [dict(zip(("at", "show"), line.split(), strict=False)) for line in lines]


def runs(heard):
    return [[*run] for _, run in groupby(heard, lambda each: each.show)]


def sentences(heard):
    texts = (each.passage.text for each in heard if each.show == "book")
    return [int(number) for text in texts for number in re.findall(r"sentence (\d+)", text)]


def check_numbers(heard):
    """`seq` rises by one, but for the segment that a restart repeats. No story has two shows."""
    for one, other in pairwise(each.segment for each in heard):
        assert other.seq == one.seq + 1 or (other.seq, other.passage) == (one.seq, one.passage)
    shows = {}
    for each in heard:
        assert shows.setdefault(each.passage.story, each.show) == each.show
    assert [*shows] == sorted(shows)
