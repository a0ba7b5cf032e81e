"""Breaks a passage into pages of one or two lines, at the most natural places."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']* ?$")
_CLAUSE_END = regex.compile(r"[\p{Terminal_Punctuation}—–\p{Pe}\p{Pf}][\"']* ?$")
_TITLE = regex.compile(r"\p{Lu}\p{Ll}{0,2}\. $")


def _break_cost(unit: str, following: str) -> float:
    if _TITLE.match(unit):
        return 4.0
    if _SENTENCE_END.search(unit) and not following[:1].islower():
        return 0.0
    if _CLAUSE_END.search(unit):
        return 0.8
    # Short words are mostly articles and prepositions, which belong with what follows.
    return 3.2 if unit.endswith(" ") and len(unit) <= 4 else 2.5


def paginate(units: Sequence[str], widths: Sequence[float], room: float) -> list[list[range]]:
    """Pages of lines, each a range of units. No unit may be wider than `room`."""
    count = len(units)
    edges = [0.0, *accumulate(widths)]
    breaks = [0.0, *(_break_cost(a, b) for a, b in pairwise(units)), 0.0]

    def fill(start: int, end: int) -> float:
        return (edges[end] - edges[start]) / room

    def lines(start: int, end: int) -> list[range] | None:
        if end - start == 1 or fill(start, end) <= 1:
            return [range(start, end)]
        options = [
            (abs(fill(start, cut) - fill(cut, end)) * 4 + breaks[cut], cut)
            for cut in range(start + 1, end)
            if fill(start, cut) <= 1 and fill(cut, end) <= 1
        ]
        return [range(start, cut := min(options)[1]), range(cut, end)] if options else None

    best: list[tuple[float, list[range]]] = [(math.inf, [])] * (count + 1)
    best[0] = (0.0, [])
    for end in range(1, count + 1):
        for start in range(end - 1, -1, -1):
            # A page costs something, and one too short to read costs more.
            cost = best[start][0] + 1 + breaks[end] + 8 * max(0.0, 0.5 - fill(start, end))
            if fill(start, end) > 2 and end - start > 1:
                break
            if cost < best[end][0] and (page := lines(start, end)):
                best[end] = (cost, page)
    pages = []
    while count:
        pages.append(best[count][1])
        count = pages[-1][0].start
    return pages[::-1]
