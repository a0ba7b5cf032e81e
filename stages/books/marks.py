"""Removes what printing left in the text: tags, footnotes, page numbers and split words."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from stages.books import lines
from stages.books.blocks import Block, spoken

_TAG = re.compile(
    r"\[_?(?:(?:illustration|frontispiece|decoration|image|picture|music|sidenote|footnote"
    r"|blank page|transcriber['’]?s? notes?)(?: \w{1,4})?_?\s*[:.\]])(?!\()",
    re.IGNORECASE,
)
_TAG_BLOCKS = 12
_NOTE = r"\[(?:\^\w{1,20}|\d{1,3}|[A-Z]|[*†‡]+)\]"
_MARK = re.compile(
    rf"(?:(?<=[^\s\]])(?:{_NOTE})+| ?(?<!\])\[\d{{1,3}}\])(?![\w(])"
    r"|(?i:\[(?:pg|page|p\.) ?[\divxlc]{1,6}\]|\{\d{1,4}\})"
    r"|(?:(?<=[.,;:!?\"”’)])|(?<=[^\W\d]{3}))[⁰¹²³⁴⁵⁶⁷⁸⁹†‡]+"
)
_NOTE_START = re.compile(rf"\s*({_NOTE})(:?)\s")
_NOTES_HEADING = re.compile(r"(?i)footnotes?[:.]?")
_PAGE = re.compile(r"(?i)\s*(?:[-–—] ?\d{1,4} ?[-–—]|page \d{1,4}(?: of \d{1,4})?)\s*")
_SPLIT = re.compile(r"\b([^\W\d_]+)([-\u00ad\u2010])[ \t]*\n[ \t]*([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def _closing(text: str, start: int, depth: int) -> tuple[int, int]:
    """Where the open brackets close, or else the end and how many are still open."""
    for bracket in re.finditer(r"[\[\]]", text[start:]):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return start + bracket.end(), 0
    return len(text), depth


def without_tags(blocks: list[Block]) -> list[Block]:
    """`[Illustration: …]` and its like, which may hold brackets and run over several paragraphs."""
    blocks = list(blocks)
    for at in range(len(blocks)):
        while tag := _TAG.search(text := blocks[at].text):
            end, depth = _closing(text, tag.start(), 0)
            blocks[at] = blocks[at].with_text(text[: tag.start()] + text[end:])
            for last in range(at + 1, min(at + _TAG_BLOCKS, len(blocks)) if depth else 0):
                end, depth = _closing(blocks[last].text, 0, depth)
                if not depth:
                    blocks[at + 1 : last] = [each.silent() for each in blocks[at + 1 : last]]
                    blocks[last] = blocks[last].with_text(blocks[last].text[end:])
                    break
    return blocks


def without_marks(text: str) -> str:
    return _MARK.sub("", text)


def without_notes(blocks: list[Block]) -> list[Block]:
    """A paragraph that starts with `[1]` is a note only if the text has pointed to it."""
    awaited: Counter[str] = Counter()
    kept = []
    for block in blocks:
        rows: list[str] = []
        in_note = False
        for row in block.text.split("\n") if "[" in block.text else [block.text]:
            start = _NOTE_START.match(row)
            # In the middle of a paragraph, wrapping may have put a mark first on its line.
            if start and ((start[1][1] == "^" and start[2]) or (awaited[start[1]] and not rows)):
                awaited[start[1]] = 0
                in_note = True
            if not in_note:
                awaited.update(re.findall(_NOTE, row[start.end() if start else 0 :]))
                rows.append(row)
        text = without_marks("\n".join(rows))
        is_heading = len(text) < 30 and _NOTES_HEADING.fullmatch(lines.bare(text))
        kept.append(block.with_text("" if is_heading else text))
    return kept


def without_page_numbers(blocks: list[Block]) -> list[Block]:
    """Numbers that stand alone are those of pages, not chapters, if one breaks into a sentence."""
    places = spoken(blocks)
    numbers = {
        at for at in places if blocks[at].text.strip().isdecimal() and not blocks[at].heading
    }
    breaks_in = any(
        at in numbers and blocks[after].text.lstrip()[0].islower() for at, after in pairwise(places)
    )
    pages = {at for at in places if _PAGE.fullmatch(blocks[at].text)}
    pages |= numbers if breaks_in else set()
    blocks = [block.silent() if at in pages else block for at, block in enumerate(blocks)]
    for at, after in pairwise(spoken(blocks)):
        # The rest of a word that the end of a page has split goes back to its start.
        head, rest = blocks[at].text.rstrip(), blocks[after].text.lstrip()
        if head[-1:] == "-" and head[-2:-1].isalpha() and rest[0].islower():
            tail = rest.split(maxsplit=1)[0][:40]
            blocks[at] = replace(blocks[at], text=f"{head}\n{tail}")
            blocks[after] = blocks[after].with_text(rest[len(tail) :])
    return blocks


def words_joined(blocks: list[Block]) -> list[Block]:
    """The rest of the book shows whether a hyphen at a line's end belongs to the word."""
    split = {at for at, block in enumerate(blocks) if _SPLIT.search(block.text)}
    if not split:
        return blocks
    words: set[str] = set()
    for at, block in enumerate(blocks):
        words.update(
            _WORD.findall((_SPLIT.sub(" ", block.text) if at in split else block.text).lower())
        )

    def join(found: re.Match[str]) -> str:
        head, hyphen, tail = found.groups()
        first, second = head.lower(), tail.lower()
        in_compound = "-" in (found.string[found.start() - 1], found.string[found.end() :][:1])
        is_own = (
            f"{first}-{second}" in words
            or (tail[0].isupper() and not head.isupper())
            or (first + second not in words and (in_compound or {first, second} <= words))
        )
        return f"{head}-{tail}" if is_own and hyphen != "\u00ad" else f"{head}{tail}"

    return [
        block.with_text(_SPLIT.sub(join, block.text)) if at in split else block
        for at, block in enumerate(blocks)
    ]
