"""Leaves out what surrounds a book: licence, contents, title page and the notes of its typists.

Where a rule is in doubt the text stays, since a line too many is better than lost prose.
"""

import re
from collections import Counter
from statistics import median_low

from stages.books import lines
from stages.books.blocks import Block, letters, spoken

_START = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*(?:\*+|$)|\*END\*? ?THE SMALL PRINT!.*"
)
_END = re.compile(
    r"\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|^\s*End of (?:th(?:e|is) )?Project Gutenberg",
    re.MULTILINE | re.IGNORECASE,
)
_CREDIT = re.compile(
    r"(?i)^\W*(?:this \S+ (?:was )?|e-?text )?(?:produced|prepared|transcribed|scanned) (?:by|from)"
    r"|project gutenberg|gutenberg\.(?:org|net)|distributed proofread"
)
_CONTENTS = re.compile(
    r"(?i)(?:(?:table of )?contents(?: (?:and|of) [\w .]{1,30})?|(?:list of )?illustrations"
    r"|inhalt(?:sverzeichnis)?|table des matières|sommaire|[ií]ndice|inhoud(?:sopgave)?"
    r"|содержание|оглавление|目[次录錄])[.:]?"
)
_PAGE_NUMBER = re.compile(r"(?:\s\s|\t|\. ?\. ?)[\divxl]{1,5}\s*$")
_EDITORS_NOTE = re.compile(r"(?i)\W*(?:transcriber|preparer)(?:['’]s|s['’]?)? notes?\b")
_RIGHTS = re.compile(
    r"(?i)^\W*(?:copyright\W+(?:c\W|\d{4}|by )|©)|\bISBN\W{1,3}\d"
    r"|all rights reserved|no part of this (?:book|publication)"
)
_PRINTER = re.compile(r"(?i)\W*(?:first )?(?:printed|published) (?:by|in|at) ")
_CREDIT_BLOCKS = 4
_NOTE_WORDS = 400
_FRONT_BLOCKS = 80
_BODY_WORDS = 30


def _without(blocks: list[Block], places: set[int]) -> list[Block]:
    return [block.silent() if at in places else block for at, block in enumerate(blocks)]


def without_licence(blocks: list[Block]) -> list[Block]:
    """Project Gutenberg marks where each book starts and ends."""
    marked = (b.text for b in blocks if _START.search(b.text) or _END.search(b.text))
    inside = not _START.search(next(marked, ""))
    kept, credits = [], 0
    for block in blocks:
        text = block.text
        if start := _START.search(text):
            inside, text, credits = True, text[start.end() :], _CREDIT_BLOCKS + 1
        if not inside:
            text = ""
        elif end := _END.search(text):
            inside, text = False, text[: end.start()]
        if credits > 0 and len(text) < 600 and _CREDIT.search(text):
            text = ""
        credits -= 1
        kept.append(block.with_text(text))
    return kept


def _rows(block: Block) -> list[str]:
    return [row for row in block.text.split("\n") if row.strip()]


def _is_entry(row: str) -> bool:
    return bool(lines.starts_with_number(lines.bare(row)) or _PAGE_NUMBER.search(row[-20:]))


def _list_after(blocks: list[Block], places: list[int], usual_gap: int) -> list[int]:
    """The entries of a contents list. It ends at prose, or where the book takes up its start."""
    short = Counter(letters(blocks[at].text) for at in places if len(blocks[at].text) < 200)
    start = places[0] if places else 0
    entries: list[int] = []
    firsts: list[str] = []
    for at in places:
        block, rows = blocks[at], _rows(blocks[at])
        own = letters(block.text)
        comes_again = len(rows) < 3 and any(
            own == first or (lines.is_label(block.text) and first == letters(rows[0]))
            for first in firsts[:6]
        )
        if block.heading or comes_again or (entries and block.gap >= usual_gap + 2):
            return entries
        listed = sum(_is_entry(row) or short[letters(row)] > (len(rows) == 1) for row in rows)
        if lines.is_prose(block.text) and listed * 2 <= len(rows):
            # What stands just above prose is its heading, unless it is a list itself.
            last = blocks[entries[-1]].text if entries else ""
            is_list = last.count("\n") > 1 or (last[-1:].isdigit() and not lines.is_label(last))
            return entries if is_list else entries[:-1]
        entries.append(at)
        for row in rows[:3]:
            words = lines.bare(row).split()
            firsts += [letters(_PAGE_NUMBER.sub("", row)), letters("".join(words[:2]))]
    # With no end found, this is a list at the back, or else a whole book of short lines.
    return entries if len(entries) < len(spoken(blocks[:start])) else []


def without_contents(blocks: list[Block]) -> list[Block]:
    places = spoken(blocks)
    usual_gap = median_low([blocks[at].gap for at in places] or [1])
    cut: set[int] = set()
    lists = 0
    for index, at in enumerate(places):
        rows = _rows(blocks[at])
        if len(rows[0]) < 80 and _CONTENTS.fullmatch(lines.bare(rows[0])) and lists < 20:
            lists += 1
            if len(rows) > 3:
                cut |= set() if lines.is_prose(blocks[at].text) else {at}
            elif not lines.is_prose(blocks[at].text):
                cut |= {at, *_list_after(blocks, places[index + 1 :], usual_gap)}
        elif len(rows) > 2 and all(map(lines.names_chapter, rows)):
            cut.add(at)
    return _without(blocks, cut)


def without_editors_notes(blocks: list[Block]) -> list[Block]:
    places = spoken(blocks)
    cut: set[int] = set()
    for index, at in enumerate(places):
        if note := _EDITORS_NOTE.match(blocks[at].text):
            cut.add(at)
            if letters(blocks[at].text[note.end() :]):
                continue
            under, words = [], 0
            for each in places[index + 1 : index + _NOTE_WORDS]:
                if blocks[each].heading:
                    break
                under.append(each)
                words += len(blocks[each].text.split())
            # With no heading soon after it, the book itself may begin under the note.
            is_last = index > len(places) / 2
            has_end = is_last or index + 1 + len(under) < len(places)
            cut.update(under if words < _NOTE_WORDS and has_end else under[:1])
    return _without(blocks, cut)


def _is_imprint(text: str) -> bool:
    line = lines.bare(text) if len(text) < 600 else ""
    return bool(_RIGHTS.search(line) or (_PRINTER.match(line) and not lines.is_prose(line)))


def _is_display(text: str) -> bool:
    words = len(text.split())
    is_set_off = words < 3 or text.isupper() or (words < _BODY_WORDS and lines.is_capitalised(text))
    return is_set_off and not lines.is_prose(text)


def without_title_page(blocks: list[Block]) -> list[Block]:
    """Before the first chapter, the imprint and lines that are set like titles are left out."""
    front: list[int] = []
    first_chapter = 0
    for at in spoken(blocks)[:_FRONT_BLOCKS]:
        text = blocks[at].text
        if blocks[at].heading:
            first_chapter = len(front)
            if lines.names_chapter(text) and not letters(text).startswith("volume"):
                break
        elif len(text.split()) >= _BODY_WORDS and lines.is_prose(text) and not _is_imprint(text):
            break
        front.append(at)
    else:
        # Short lines throughout: verse or a picture book, with no telling where it begins.
        first_chapter = 0
    lines_above = (at for at in front[:first_chapter] if not blocks[at].heading)
    cut = {at for at in lines_above if _is_display(blocks[at].text)}
    return _without(blocks, cut | {at for at in front if _is_imprint(blocks[at].text)})
