"""Divides a text or Markdown file into headings and paragraphs, without cutting sentences yet."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

_PARAGRAPH_CHARACTERS = 4000
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n)*[\w\"-]+[ \t]*[:=])(?:.*\n){1,200}?(?:\1|\.\.\.)[ \t]*\n"
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_CODE = re.compile(r"^```.*\n(?:(?!```).*\n)*```[ \t]*$", re.MULTILINE)
_LINK_TARGET = re.compile(r" {0,3}\[[^\]]{1,100}\]: ")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_CHAPTER = re.compile(
    r"\s*(?:(?:chapter|part|book|kapitel|chapitre|cap[ií]tulo|capitolo|глава) +"
    r"(?:\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
    r"(?: *[-.:—–].*)?|第[\d一二三四五六七八九十百]+[章回話](?:\s.*)?)\s*",
    re.IGNORECASE | re.DOTALL,
)
_DASH_LINE = re.compile(r"^-[ \t]+(?=[^-\s])(?!\[[ xX]\])", re.MULTILINE)
_SPOKEN_DASH_LINE = re.compile(r"^-[ \t].*[?!？！]", re.MULTILINE)
_CUTS = (r"[.!?][\"”’]?\n", r"\w{4}[.!?][\"”’]? |[。！？।]", r"\s")


@dataclass(frozen=True)
class Block:
    text: str
    heading: bool = False

    @property
    def mark(self) -> str:
        """Stays the same when the paragraph is wrapped anew."""
        return hashlib.sha256("".join(self.text.split()).encode()).hexdigest()[:12]


def blocks_of(text: str) -> list[Block]:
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
    for line in (*text.split("\n"), ""):
        if _UNDERLINE.fullmatch(line) and len(lines) == 1 and _may_be_title(lines[0]):
            yield Block(lines.pop(), heading=True)
        elif _HEADING.match(line) or not line.strip():
            yield from _paragraphs("\n".join(lines))
            lines = []
            if line.strip():
                yield Block(line[:_PARAGRAPH_CHARACTERS], heading=True)
        elif not _LINK_TARGET.match(line):
            lines.append(line)


def _may_be_title(line: str) -> bool:
    """Dashes under a whole sentence are a scene break, whatever Markdown makes of them."""
    return len(line) <= 100 and not line.rstrip(' "”').endswith((".", "。", "!", "?"))


def _paragraphs(text: str) -> Iterator[Block]:
    if len(text) <= 100 and _CHAPTER.fullmatch(text):
        yield Block(text, heading=True)
        return
    # Sentences are cut a block at a time, so a file with no blank lines is divided as well.
    start = 0
    while start < len(text):
        part = text[start : start + _PARAGRAPH_CHARACTERS]
        if start + len(part) < len(text):
            half = len(part) // 2
            cuts = (re.search(pattern, part[half:]) for pattern in _CUTS)
            part = part[: next((half + cut.end() for cut in cuts if cut), None)]
        if any(map(str.isalnum, part)):
            yield Block(part)
        start += len(part)
