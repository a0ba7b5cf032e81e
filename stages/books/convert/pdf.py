"""PDF, which knows only where each letter stands. Paragraphs are worked out from that."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median, mode
from typing import NamedTuple

import pypdfium2 as pdfium

from stages.books import lines
from stages.books.convert.paragraph import HEADING_CHARACTERS, Paragraph, Refused

_ROW = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,4}|[ivx]{1,6})\W*")
_LARGE, _SMALL = 1.15, 0.9
_RUNNING_PAGES = 3


class _Row(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """From the foot of the page."""
    size: float


def _rows(page: pdfium.PdfTextPage) -> list[_Row]:
    """PDFium gives a hyphen that ends a line as a control character."""
    codes = (pdfium.raw.FPDFText_GetUnicode(page.raw, at) for at in range(page.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    rows: list[_Row] = []
    for found in _ROW.finditer(text):
        inked = [at for at in range(*found.span()) if not text[at].isspace()]
        if not inked:
            continue
        samples = (inked[len(inked) * share // 5] for share in (0, 1, 2, 3, 4))
        boxes = [page.get_charbox(at, loose=True) for at in (*samples, inked[-1])]
        y, size = median(box[1] for box in boxes), median(box[3] - box[1] for box in boxes)
        words = found[0]
        for number in reversed([*_NUMBER.finditer(words)]):
            _, foot, _, top = page.get_charbox(found.start() + number.start(), loose=True)
            if top - foot < size * _SMALL and foot > y + size / 8:
                words = f"{words[: number.start()]}[{number[0]}]{words[number.end() :]}"
        row = _Row(re.sub("[\x02\ufffe]", "-", words), boxes[0][0], boxes[-1][2], y, size)
        if (
            rows
            and abs(rows[-1].y - y) < 0.6 * max(size, rows[-1].size)
            and row.left > rows[-1].left
        ):
            row = _continued(rows.pop(), row)
        rows.append(row)
    return rows


def _continued(row: _Row, more: _Row) -> _Row:
    """PDFium starts a new line where letters are raised, as the mark of a footnote is."""
    first, second = (
        f"[{one.text.strip()}]"
        if one.text.strip().isdecimal() and one.size < other.size * _SMALL and one.y > other.y
        else one.text
        for one, other in ((row, more), (more, row))
    )
    space = " " if more.left - row.right > row.size / 8 or first.endswith("]") else ""
    main = max(row, more, key=lambda each: len(each.text))
    return _Row(first + space + second, row.left, more.right, main.y, main.size)


def _margins(rows: list[_Row], pitch: float) -> Iterator[tuple[_Row, bool]]:
    """The top and bottom rows, each with whether it stands clear of the text."""
    ordered = sorted(rows, key=lambda row: row.y)
    for side in (ordered, ordered[::-1]) if rows else ():
        yield side[0], len(side) == 1 or abs(side[0].y - side[1].y) > 1.4 * pitch


def _signs(row: _Row, page: int) -> set[tuple[str, int]]:
    """What a running head has in common with those of other pages."""
    text, height = row.text.strip(), round(row.y / 4)
    if lines.names_chapter(text):
        return {(text, height)}
    counted = (
        f"{text[: number.start()]}<{int(number[0]) - page}>{text[number.end() :]}"
        for number in _NUMBER.finditer(text)
    )
    return {(each, height) for each in (text, *counted)}


def _without_running_heads(pages: list[list[_Row]], pitch: float, size: float) -> list[list[_Row]]:
    margins = [dict(_margins(rows, pitch)) for rows in pages]
    times = Counter(s for page, rows in enumerate(margins) for r in rows for s in _signs(r, page))

    def runs(row: _Row, page: int) -> bool:
        if row not in margins[page] or row.size > size * _LARGE:
            return False
        count = max(times[sign] for sign in _signs(row, page))
        if not margins[page][row]:
            return count >= max(_RUNNING_PAGES, len(pages) / 3)
        enough = min(_RUNNING_PAGES, max(len(pages), 2))
        return count >= enough or bool(_PAGE_NUMBER.fullmatch(row.text))

    return [[row for row in rows if not runs(row, page)] for page, rows in enumerate(pages)]


def _without_footnotes(rows: list[_Row], size: float) -> list[_Row]:
    """They are the small print that ends a page, from a number that the page has pointed to."""
    start = len(rows)
    while start and rows[start - 1].size < size * 0.95:
        start -= 1
    marks = set(re.findall(r"\[(\d+)\]", " ".join(row.text for row in rows[:start])))
    for at in range(start, len(rows)):
        if (number := re.match(r"\W*(\d+)", rows[at].text)) and number[1] in marks:
            return rows[:at]
    return rows


def _paragraphs(pages: list[list[_Row]], pitch: float, size: float) -> Iterator[Paragraph]:
    top = median(rows[0].y for rows in pages)
    width = median(max(row.right for row in rows) for rows in pages)
    held: list[_Row] = []
    above = 0

    def paragraph() -> Paragraph:
        text = "\n".join(row.text.strip() for row in held)
        large = held[0].size > size * _LARGE and len(text) <= HEADING_CHARACTERS
        return Paragraph(text, large and not lines.is_prose(text), above)

    for rows, before in zip(pages, [[], *pages], strict=False):
        for row in rows:
            last = held[-1] if held else row
            turned = row is rows[0]
            drop = top + pitch - row.y if turned else last.y - row.y
            gap = max(round(drop / max(pitch, pitch * row.size / size) - 0.85), 0)
            ended = lines.ends_sentence(last.text)
            if turned and before:
                # The blank lines above a heading may lie at the foot of the page before.
                foot = median(each[-1].y for each in pages[:50])
                gap += max(round((before[-1].y - foot) / pitch), 0)
                gap = 0 if row.text.lstrip()[0].islower() else gap
            short = last.right < width * 0.75
            parted = (
                gap > 0
                or not 1 / _LARGE < row.size / max(last.size, 1) < _LARGE
                or (ended and (short or row.left > last.left + size / 2))
                or (short and (turned or len(held) == 1) and lines.names_chapter(last.text))
            )
            if held and parted:
                yield paragraph()
                held, above = [], max(gap, 1)
            held.append(row)
    yield paragraph()


def from_pdf(path: Path) -> list[Paragraph]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Refused("this PDF is locked by a password or DRM; use a copy without") from None
        raise
    pages = []
    for page in document:
        pages.append(_rows(page.get_textpage()))
        page.close()
    sizes = Counter[float]()
    for row in (row for rows in pages for row in rows):
        sizes[max(round(row.size, 1), 1)] += len(row.text)
    size = max(sizes, key=lambda each: sizes[each], default=1.0)
    drops = [round(a.y - b.y) for rows in pages for a, b in pairwise(rows)]
    pitch = mode([drop for drop in drops if 0.7 * size < drop < 2.4 * size] or [size * 1.2])
    kept = [_without_footnotes(rows, size) for rows in _without_running_heads(pages, pitch, size)]
    kept = [rows for rows in kept if rows]
    # A scan often has one page of text, from the library that made it.
    if len(kept) * 10 <= len(pages):
        raise Refused("this PDF is a scan: its pages are pictures, not text; run OCR on it first")
    return list(_paragraphs(kept, pitch, size))
