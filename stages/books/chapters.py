"""Finds the headings that a file does not mark as such, and gives each chapter one title."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median, median_low

from stages.books import lines
from stages.books.blocks import Block, letters, spoken

_SPEAKER_TIMES = 4
"""A short line that comes this often is a speaker's name or a refrain."""


def _pieces(block: Block) -> Iterator[Block]:
    rows = block.text.split("\n")
    if len(rows) < 2 or block.heading or lines.names_chapter(block.text):
        yield block
        return
    # In wrapped prose, a line may begin with "Chapter 3." by chance, but not after a full stop.
    heads = [
        lines.names_chapter(row) and (not before or lines.ends_sentence(before))
        for before, row in pairwise(["", *rows])
    ]
    if not any(heads) or not lines.is_prose(block.text):
        yield block
        return
    for _, group in groupby(zip(heads, rows, strict=True), key=lambda pair: pair[0]):
        piece = Block.of("\n".join(row for _, row in group), gap=block.gap)
        yield replace(piece, cut_from=block.mark).with_text(piece.text)


def with_heading_lines_apart(blocks: list[Block]) -> list[Block]:
    """Some files have no blank line around a heading, or none at all."""
    return [piece for block in blocks for piece in _pieces(block)]


def _numbered(blocks: list[Block], places: list[int]) -> set[int]:
    found = {at for at in places if lines.is_numbered_title(blocks[at].text)}
    # The items of a list follow each other, and chapters have text between them.
    listed = {at for pair in pairwise(places) if found.issuperset(pair) for at in pair}
    listed |= {at for before, at in pairwise(places) if blocks[before].text.rstrip()[-1] == ":"}
    found -= listed
    starts = {re.split(r"\W", lines.bare(blocks[at].text))[0] for at in found}
    return found if len(starts) > 1 and starts & {"1", "01", "I", "2", "II"} else set()


def _is_title_even_with_a_stop(text: str) -> bool:
    unstopped = text.rstrip(".:")
    return lines.is_title(text) or (
        not lines.is_prose(text.rstrip(":")) and lines.is_title(unstopped)
    )


def _set_apart(blocks: list[Block], places: list[int], alone: bool) -> set[int]:
    """Titles that only their look and the space above them give away."""
    usual = median_low(blocks[at].gap for at in places)
    titles = [at for at in places if lines.is_title(blocks[at].text)]
    wide = (at for at in places if blocks[at].gap >= usual + 2)
    spaced = {at for at in wide if _is_title_even_with_a_stop(lines.bare(blocks[at].text))}
    if len(spaced) > 1 or not alone:
        return spaced
    times = Counter(letters(blocks[at].text) for at in titles)
    before = {at: blocks[previous].text for previous, at in pairwise(places)}
    capitals = {
        at
        for at in titles
        if (text := lines.bare(blocks[at].text)).isupper()
        and text[-1].isalnum()
        and times[letters(text)] == 1
        and (at not in before or lines.ends_sentence(before[at]) or before[at].isupper())
        and at != places[-1]
    }
    # One or two in the middle of a story are more likely a sign or a shout.
    return spaced | capitals if len(capitals) >= (2 if places[0] in capitals else 4) else spaced


def _only_displayed(blocks: list[Block], places: list[int], times: Counter[str]) -> set[int]:
    """Inscriptions, first sentences and speakers' names are often set as headings."""

    def is_text(above: Block, block: Block) -> bool:
        text = lines.bare(block.text)
        # Markdown's headings are meant.
        if block.text.lstrip()[0] == "#" or lines.starts_with_number(text):
            return False
        is_sentence = lines.is_prose(text) and lines.ends_sentence(text)
        return not lines.names_chapter(text) and (
            above.text.rstrip()[-1] in ":,"
            or times[letters(text)] >= _SPEAKER_TIMES
            or (is_sentence and above.heading and not lines.is_label(above.text))
        )

    pairs = pairwise(places)
    return {at for up, at in pairs if blocks[at].heading and is_text(blocks[up], blocks[at])}


def _headings(blocks: list[Block], places: list[int]) -> set[int]:
    marked = {at for at in places if blocks[at].heading}
    found = marked | {at for at in places if lines.names_chapter(blocks[at].text)}
    if len(marked) < 3:
        found |= _numbered(blocks, [at for at in places if at not in found or at in marked])
        found |= _set_apart(blocks, places, alone=len(found) < 2)
    return found


def _stanza_numbers(blocks: list[Block], places: list[int], found: set[int]) -> set[int]:
    numerals = [
        n for n, at in enumerate(places) if at in found and lines.is_numeral(blocks[at].text)
    ]
    if len(numerals) < 3 or median(b - a for a, b in pairwise(numerals)) > 2:
        return set()
    rows = [blocks[places[n + 1]].text.split("\n") for n in numerals[:-1]]
    is_verse = median(map(len, rows)) > 2 and median(max(map(len, each)) for each in rows) < 60
    return {places[n] for n in numerals} if is_verse else set()


def _title(text: str) -> str:
    first, _, rest = text.strip().partition("\n")
    if rest and lines.is_label(first):
        return f"{lines.bare(first).rstrip('.:')}: {lines.bare(rest)}"
    return " ".join(re.sub(r"^\s*#+|\s#+\s*$", "", text).split())


def with_chapters(blocks: list[Block]) -> list[Block]:
    if not (places := spoken(blocks)):
        return blocks
    short = (blocks[at].text for at in places if len(blocks[at].text) <= lines.TITLE_CHARACTERS)
    times = Counter(map(letters, short))
    displayed = _only_displayed(blocks, places, times)
    blocks = [replace(b, heading=False) if at in displayed else b for at, b in enumerate(blocks)]
    found = _headings(blocks, places)
    for at in _stanza_numbers(blocks, places, found):
        blocks[at] = blocks[at].silent()
    above = whole = ""
    places = spoken(blocks)
    for at, following in zip(places, [*places[1:], None], strict=False):
        text = blocks[at].text
        if not text or at not in found:
            above = above if not text else ""
            continue
        title = _title(text)
        if following is not None and lines.is_label(title):
            name = blocks[following].text
            is_name = following in found or (
                lines.is_title(name)
                and (name.isupper() or not re.search("[?!]", name))
                and times[letters(name)] < _SPEAKER_TIMES
            )
            if is_name and not (lines.names_chapter(name) or lines.is_numbered_title(name)):
                title = _title(f"{title}\n{name}")
                blocks[following] = blocks[following].silent()
        # A numeral says little without the name of the tale that it divides.
        whole = (above or whole) if lines.is_numeral(title) else ""
        above = title if blocks[at].heading else ""
        title = f"{whole.rstrip('.')}: {title}" if whole else title
        # Without the `#`, the sentence cutter would take "1." for the mark of a list.
        blocks[at] = replace(
            blocks[at], text=f"# {title[: 2 * lines.TITLE_CHARACTERS]}", heading=True
        )
    return blocks
