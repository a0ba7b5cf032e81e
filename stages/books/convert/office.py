"""What word processors save: DOCX and RTF."""

import re
from pathlib import Path

import mammoth
from striprtf.striprtf import rtf_to_text

from stages.books.convert.markup import from_html
from stages.books.convert.paragraph import Paragraph

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc'] => nav:fresh
p[style-name='Caption'] => figcaption:fresh
"""
_LINK_TARGET = re.compile(r'\("(?:https?|mailto|file):[^"\s]*"\)')


def from_docx(path: Path) -> list[Paragraph]:
    with path.open("rb") as file:
        page = mammoth.convert_to_html(
            file,
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda picture: [],
        )
    return from_html(page.value)


def from_rtf(path: Path) -> list[Paragraph]:
    source = path.read_bytes().decode("cp1252", "replace")
    text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    found, gap = [], 1
    for row in _LINK_TARGET.sub("", text).replace("|", " ").split("\n"):
        if row.strip():
            found.append(Paragraph(row, gap=gap))
        gap = 1 if row.strip() else gap + 1
    return found
