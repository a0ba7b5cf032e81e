"""YAML as a tree of untyped text that remembers where each piece was written.

Types are left to the schema, so that `no` and `0451` are never converted and turned back.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

MAX_DEPTH = 32
MAX_VALUES = 50_000
MAX_CHARS = 4_000_000

# YAML allows no braces in a bare word inside {…} or […], so those of ${NAME} are hidden from it.
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HIDDEN = re.compile("\\$\U000f0000(\\w+)\U000f0001")
_QUOTE_HINT = "if this is text, put it in quotes"


def current_folder() -> Path:
    """A daemon can outlive the folder that it was started in, and must still reload."""
    try:
        return Path.cwd()
    except OSError:
        return Path()


@dataclass(frozen=True)
class Origin:
    source: str
    folder: Path
    """What relative paths start from."""
    line: int | None = None

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


@dataclass(frozen=True)
class Problem:
    origin: Origin
    key: tuple[str | int, ...]
    message: str

    def __str__(self) -> str:
        key = ".".join(map(printable_key, self.key))
        return ": ".join(filter(None, (str(self.origin), key, self.message)))


def printable_key(key: str | int) -> str:
    """A slip such as `{token:abc}` makes a secret part of a key, so the tail is left out."""
    head = re.split(r"[:=\x00-\x1f\x7f-\x9f]|(?<=\w) ", str(key))[0][:64]
    return (head or '""') if head == str(key) else f"{head}…"


class Unreadable(Exception):
    def __init__(self, origin: Origin, message: str, key: tuple[str | int, ...] = ()) -> None:
        self.problem = Problem(origin, key, message)


@dataclass(frozen=True)
class Scalar:
    origin: Origin
    text: str
    bare: bool = True

    @property
    def null(self) -> bool:
        return self.bare and self.text in ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Items:
    origin: Origin
    items: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Section:
    origin: Origin
    entries: dict[str, "Node"] = field(default_factory=dict)
    key_origins: dict[str, Origin] = field(default_factory=dict)


@dataclass(frozen=True)
class Default:
    """A value taken from the schema, which needs no reading."""

    origin: Origin
    value: object


Node = Scalar | Items | Section | Default
Key = tuple[str | int, ...]


class _Builder:
    """Works on PyYAML's events, since its own composer has no limits and names no key."""

    def __init__(self, text: str, origin: Origin, problems: list[Problem]) -> None:
        hidden = _VARIABLE.sub("$\U000f0000\\1\U000f0001", text)
        self._events: Iterator[yaml.Event] = yaml.parse(hidden, yaml.SafeLoader)
        self._origin = origin
        self._problems = problems
        self._anchors: dict[str, tuple[Node, int, int, int]] = {}
        self._values = self._chars = self._deepest = 0

    def at(self, line: int) -> Origin:
        if self._origin.line is None:
            return self._origin
        return Origin(self._origin.source, self._origin.folder, line + 1)

    def document(self, key: Key) -> Node:
        found: list[Node] = []
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), key)
                if isinstance(node, Scalar) and node.bare and not node.text:
                    continue
                if found:
                    raise Unreadable(node.origin, "a second document; remove the `---` above it")
                found.append(node)
        return found[0] if found else Scalar(self._origin, "")

    def _count(self, origin: Origin, key: Key, values: int, chars: int, depth: int) -> None:
        self._values += values
        self._chars += chars
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise Unreadable(origin, f"nested more than {MAX_DEPTH} levels deep", key[:4])
        if self._values > MAX_VALUES or self._chars > MAX_CHARS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARS:,} characters"
            raise Unreadable(origin, f"more than {limit}, with aliases written out", key)

    def _node(self, event: yaml.Event, key: Key) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark is not None
        origin = self.at(event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                message = f"this alias has no finished anchor before it; {_QUOTE_HINT}"
                raise Unreadable(origin, message, key)
            node, values, chars, height = self._anchors[event.anchor]
            self._count(origin, key, values, chars, len(key) + height)
            return node
        tag = getattr(event, "tag", None)
        if tag not in (None, "tag:yaml.org,2002:str"):
            raise Unreadable(origin, f"YAML tags are not supported; {_QUOTE_HINT}", key)
        values, chars, deepest = self._values, self._chars, self._deepest
        self._deepest = 0
        self._count(origin, key, 1, len(getattr(event, "value", "")), len(key))
        if isinstance(event, yaml.ScalarEvent):
            if event.anchor and not event.value and not event.style:
                raise Unreadable(origin, f"an anchor with no value; {_QUOTE_HINT}", key)
            node = Scalar(origin, _HIDDEN.sub(r"${\1}", event.value), not (event.style or tag))
        elif isinstance(event, yaml.SequenceStartEvent):
            items = (self._node(each, (*key, n)) for n, each in enumerate(self._children()))
            node = Items(origin, tuple(items))
        else:
            node = self._section(origin, key)
        if event.anchor:
            size = (self._values - values, self._chars - chars, self._deepest - len(key))
            self._anchors[event.anchor] = (node, *size)
        self._deepest = max(self._deepest, deepest)
        return node

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _section(self, origin: Origin, key: Key) -> Section:
        section = Section(origin)
        for event in self._children():
            name = self._node(event, (*key, "?"))
            if not isinstance(name, Scalar):
                raise Unreadable(name.origin, f"a key must be a word; {_QUOTE_HINT}", key)
            value = self._node(next(self._events), (*key, name.text))
            if first := section.key_origins.get(name.text):
                message = f"duplicate key, first given at {first}; keep one"
                self._problems.append(Problem(name.origin, (*key, name.text), message))
                continue
            section.entries[name.text] = value
            section.key_origins[name.text] = name.origin
        if merged := section.entries.pop("<<", None):
            for other in merged.items if isinstance(merged, Items) else (merged,):
                if not isinstance(other, Section):
                    raise Unreadable(other.origin, "`<<` can only merge sections", key)
                for word, value in other.entries.items():
                    section.entries.setdefault(word, value)
                    section.key_origins.setdefault(word, other.key_origins[word])
        return section


def parse(text: str, origin: Origin, problems: list[Problem], key: Key = ()) -> Node:
    """Raise `Unreadable` if there is no tree to be had. Lesser trouble goes to `problems`."""
    builder = _Builder(text, origin, problems)
    try:
        return builder.document(key)
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a secret.
        where = builder.at(error.problem_mark.line if error.problem_mark else 0)
        reason = re.sub(r"(tag handle) .*", r"\1", error.problem or "")
        if error.context_mark and where.line not in (None, error.context_mark.line + 1):
            reason += f" ({error.context} from line {error.context_mark.line + 1})"
        hint = "indent with spaces, not tabs" if r"'\t'" in reason else _QUOTE_HINT
        if "'`'" in reason and re.search("(?m)^```", text):
            hint = "remove the ``` lines, which belong to the page that this was copied from"
        if pasted := re.search(r"(?m)(^ *-?|:)\xa0", text):
            where = builder.at(text.count("\n", 0, pasted.end()))
            hint = "replace the no-break space with a plain one"
        raise Unreadable(where, f"not valid YAML: {reason}; {hint}", key) from None
    except yaml.reader.ReaderError as error:
        where = builder.at(text.count("\n", 0, error.position))
        message = f"remove the control character U+{int(error.character):04X}"
        raise Unreadable(where, message, key) from None
    except (ValueError, OverflowError):
        raise Unreadable(origin, "not valid YAML: a bad escape or number", key) from None
