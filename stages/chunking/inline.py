"""Markdown inside a line. Each step takes one character and holds back a bounded few."""

import html

import regex

from stages.chunking.blocks import CELL
from stages.chunking.scripts import is_unspaced

_BREAKING = "br|p|div|hr|li|h[1-6]|blockquote|center"
_TAGS = "a|b|i|u|s|em|strong|span|sub|sup|small|mark|del|code|cite|img|ul|ol"
_ATTRIBUTES = r"""(?:\ [\w-]{1,30}=(?:"[^"\n]{0,500}"|'[^'\n]{0,500}')){0,8}\ ?/?"""
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,100}\)){0,500}\)"
# No match is the beginning of another, so the first full match is final.
_SPAN = regex.compile(
    rf"""!\[[^\[\]\n]{{0,300}}\]{_TARGET}
    | \[\^\w{{1,20}}\]
    | \[(?!\^)(?P<label>[^\[\]\n]{{0,300}})\](?:{_TARGET}|\[[\w-]{{0,40}}\])
    | <(?P<label>https?://[^\s<>]{{1,500}})>
    | </?(?P<breaking>{_BREAKING}){_ATTRIBUTES}>
    | </?(?:{_TAGS}){_ATTRIBUTES}>
    | <!--[^<>]{{0,500}}-->
    | \x1b\[[0-9;]{{0,20}}m
    | (?P<entity>&\#?\w{{2,8}};)
    | \\(?P<label>[!-/:-@\[-`{{-~])""",
    regex.VERBOSE | regex.IGNORECASE,
)
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cs}\ufeff\u00ad]")


class Spans:
    """Links, pictures, HTML, entities, escapes and terminal colours."""

    def __init__(self) -> None:
        self._held = ""

    def push(self, char: str) -> str:
        if not self._held and char not in "![<&\\\x1b":
            return char
        self._held += char
        span = _SPAN.fullmatch(self._held, partial=True)
        if span is None:
            return self._release()
        if span.partial:
            return ""
        self._held = ""
        if span["entity"]:
            return html.unescape(span["entity"])
        return "\n" if span["breaking"] else span["label"] or ""

    def flush(self) -> str:
        text = ""
        while self._held:
            text += self._release()
        return text

    def _release(self) -> str:
        held, self._held = self._held, ""
        return held[0] + "".join(map(self.push, held[1:]))


class Emphasis:
    """Drops marks by their neighbours alone, since a model often leaves one unpaired."""

    def __init__(self) -> None:
        self._before = "\n"
        self._run = ""

    def push(self, char: str) -> str:
        if char in "*_~`#":
            self._run = (self._run + char)[:8]
            return ""
        kept = self._run if self._run and self._is_text(char) else ""
        self._before, self._run = char, ""
        return kept + char

    def _is_text(self, after: str) -> bool:
        before = self._before
        match self._run:
            case "*":
                return before == after == " " or (before.isdigit() and after.isdigit())
            case "_":
                return before.isalnum() and after.isalnum() and not is_unspaced(after)
            case "#":
                return before.isalnum() or after.isalnum()
        return self._run == "~"


class Spacing:
    """Leaves single spaces, and none at the edges of a block."""

    def __init__(self) -> None:
        self._last = "\n"
        self._gap = ""

    def push(self, char: str) -> str:
        if char == "\n":
            self._last, self._gap = char, ""
            return char
        if char == CELL:
            self._gap = ", " if self._last.isalnum() else " "
        elif char.isspace():
            self._gap = self._gap or " "
        elif not _INVISIBLE.match(char):
            gap = "" if self._last == "\n" else self._gap
            self._last, self._gap = char, ""
            return gap + char
        return ""
