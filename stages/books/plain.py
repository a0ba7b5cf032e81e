"""Divides text or Markdown into paragraphs, and the headings that Markdown marks."""

import re
from collections.abc import Iterator

from stages.books.blocks import PARAGRAPH_CHARACTERS, Block, paragraphs

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w\"-]+[ \t]*[:=])(?:.*\n){1,200}?(?:\1|\.\.\.)[ \t]*\n"
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CODE = re.compile(r"^```.*\n(?:(?!```).*\n)*```[ \t]*$", re.MULTILINE)
_LINK_TARGET = re.compile(r" {0,3}\[[^\]]{1,100}\]: +(?:<|#|\S*(?:/|\.\w))")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_DASH_LINE = re.compile(r"^-[ \t]+(?=[^-\s])(?!\[[ xX]\])", re.MULTILINE)
_SPOKEN_DASH_LINE = re.compile(r"^-[ \t].*[?!？！]", re.MULTILINE)


def plain_blocks(text: str) -> list[Block]:
    text += "\n"
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
    return list(_blocks(_with_dialogue(_CODE.sub("", _COMMENT.sub("", text)))))


def _with_dialogue(text: str) -> str:
    """Many books mark speech with "- ", which Markdown takes for a list. Lists seldom ask or shout.

    Each turn becomes a paragraph, so it may be wrapped, and its dash shows who speaks next.
    """
    return _DASH_LINE.sub("\n— ", text) if _SPOKEN_DASH_LINE.search(text) else text


def _blocks(text: str) -> Iterator[Block]:
    lines: list[str] = []
    gap = 0
    for line in (*text.split("\n"), ""):
        if _UNDERLINE.fullmatch(line) and len(lines) == 1 and _may_be_title(lines[0]):
            yield Block.of(lines.pop(), heading=True)
        elif _HEADING.match(line) or not line.strip():
            yield from paragraphs("\n".join(lines), gap)
            lines, gap = [], 1 if lines else gap + 1
            if line.strip():
                yield Block.of(line[:PARAGRAPH_CHARACTERS], heading=True)
                gap = 0
        elif not _LINK_TARGET.match(line):
            lines.append(line)


def _may_be_title(line: str) -> bool:
    """Dashes under a whole sentence are a scene break, whatever Markdown makes of them."""
    return len(line) <= 100 and not line.rstrip(' "”').endswith((".", "。", "!", "?"))
