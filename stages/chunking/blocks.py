"""Markdown's line structure. In what comes out, a newline ends a block and hard wraps are gone."""

import re

from stages.chunking.scripts import is_unspaced

CELL = "\x1f"
"""Stands between the cells of a table row."""

_HEAD_LIMIT = 200
# A line's kind is known at its first character that is not one of these.
_MARKS = frozenset(" \t#>-*+•_=|:`~.)[]xX0123456789—–─━")
_RULE = re.compile(r"[-*_=|:~#—–─━+ \t]*")
_FENCE = re.compile(r" *(?:`{3,}|~{3,})[a-z]{0,12} ?")
_HEADING = re.compile(r"#{1,6}[ \t]+|#{2,6}")
_BULLET = re.compile(r"(?:[-*+•][ \t]+)+(?:\[[ xX]\][ \t]+)?")
_NUMBER = re.compile(r"([0-9]{1,3})[.)][ \t]+")
_LINE_ENDS = frozenset("\n\r\v\f\x85\u2028\u2029")


class Blocks:
    def __init__(self) -> None:
        self._head: str | None = ""
        self._kind = "blank"
        self._last = ""
        self._after_return = False
        self._next_number = 1

    def push(self, char: str) -> str:
        after_return, self._after_return = self._after_return, char == "\r"
        if char == "\n" and after_return:
            return ""
        if char in _LINE_ENDS:
            text = "" if self._head is None else self._open(self._head)
            self._head = ""
            return text + ("" if self._kind in ("text", "item") else "\n")
        if self._head is None:
            return self._body(char)
        self._head += char
        if len(self._head) < _HEAD_LIMIT:
            if char in _MARKS or _FENCE.fullmatch(self._head):
                return ""
        elif _RULE.fullmatch(self._head):
            self._head = self._head[:-1]
            return ""
        head, self._head = self._head, None
        return self._open(head)

    def _open(self, head: str) -> str:
        line = head.lstrip(" \t>")
        previous = self._kind
        number = _NUMBER.match(line)
        if _RULE.fullmatch(line) or _FENCE.fullmatch(line):
            self._kind = "blank"
            return "\n"
        if mark := _HEADING.match(line):
            self._kind, line = "heading", line[mark.end() :]
        elif mark := _BULLET.match(line):
            self._kind, line = "item", line[mark.end() :]
        elif number and int(number[1]) in (1, self._next_number):
            # Any other number is taken for a year or a date that a hard wrap put first.
            self._kind, line = "item", line[number.end() :]
            self._next_number = int(number[1]) + 1
        elif line.startswith("|"):
            self._kind, line = "row", line[1:]
        elif previous == "text" or (previous == "item" and head[0] in " \t"):
            return self._joint(line[0]) + self._body(line)
        else:
            self._kind = "text"
        self._last = ""
        return "\n" + self._body(line)

    def _joint(self, first: str) -> str:
        hyphenated = self._last[-1:] == "-" and self._last[:1].isalpha()
        unspaced = is_unspaced(self._last[-1:]) and is_unspaced(first)
        return "" if hyphenated or unspaced else " "

    def _body(self, text: str) -> str:
        if self._kind == "row":
            return text.replace("|", CELL)
        self._last = (self._last + text)[-2:]
        return text
