"""Gives each piece of the tree the type that the schema wants there.

pydantic checks the values afterwards. It cannot convert them, because it does not know which were
quoted or which folder a path was written in, and it would take `1` or `t` for true.
"""

import difflib
import os
import re
from collections import abc
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue, SecretStr

from daemon.config.tree import Default, Items, Key, Node, Origin, Problem, Scalar, Section

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,30}(_[0-9]{3}){0,9}")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_VARIABLE = re.compile(r"\$\$\{|\$\{(?:([A-Za-z_][A-Za-z0-9_]*)\})?")
# These hold a name or a path, and a leading dot tells which.
NAME_OR_PATH = ("model", "voice", "safety_checker", "base", "encoder")
_FORMS = {Scalar: "a single value", Items: "a list", Section: "a section of keys"}


def _choices(annotation: object) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        yield from _choices(get_args(annotation)[0])
    elif get_origin(annotation) in (Union, UnionType):
        for each in get_args(annotation):
            yield from _choices(each)
    else:
        yield Any if annotation in (JsonValue, object) else annotation


@dataclass(frozen=True)
class Shape:
    """One type of the schema, without unions."""

    annotation: Any

    @property
    def model(self) -> type[BaseModel] | None:
        kind = self.annotation
        return kind if isinstance(kind, type) and issubclass(kind, BaseModel) else None

    @property
    def form(self) -> type[Node] | None:
        """`None` takes anything."""
        if self.annotation is Any:
            return None
        container = get_origin(self.annotation) or self.annotation
        if self.model or container in (dict, abc.Mapping):
            return Section
        return Items if container in (tuple, list, set, frozenset, abc.Sequence) else Scalar

    def child(self, name: str | int) -> object:
        if self.model:
            field = self.model.model_fields.get(str(name))
            return field.annotation if field else Any
        types = [each for each in get_args(self.annotation) if each is not ...]
        if not types or self.form is Scalar:
            return Any
        return types[min(name, len(types) - 1) if isinstance(name, int) else -1]


def shape_for(annotation: object, form: type[Node]) -> Shape:
    """The member of a union that has this form, else the first."""
    shapes = [Shape(each) for each in _choices(annotation) if each is not NoneType]
    return next((shape for shape in shapes if shape.form is form), shapes[0])


def _paths(annotation: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    shape = shape_for(annotation, Section)
    if shape.model:
        for name in shape.model.model_fields:
            yield (*path, name)
            yield from _paths(shape.child(name), (*path, name))
    elif shape.form in (Section, Items):
        yield from _paths(shape.child(""), (*path, "NAME" if shape.form is Section else "N"))


def nearest(word: str, known: abc.Iterable[str]) -> str:
    """What to write instead of an unknown word."""
    words = list(known)
    close = difflib.get_close_matches(word[:64].lower(), words, 1)
    return f"did you mean `{close[0]}`?" if close else f"use one of {', '.join(words)}"


def _guess(text: str) -> object:
    """For free-form options, where no schema says what is wanted: the rules of JSON."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.match(r"[-+]?0[0-9]", text):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _NUMBER.fullmatch(text) else text


def _convert(text: str, kind: Any, folder: Path) -> object:
    """Raise `ValueError`, saying what was expected."""
    word = text.strip().lower()
    if kind is bool:
        if word not in BOOLEANS:
            raise ValueError("true or false")
        return BOOLEANS[word]
    if kind in (int, float):
        if _INTEGER.fullmatch(word):
            return int(word)
        if not _NUMBER.fullmatch(word):
            raise ValueError("a whole number" if kind is int else "a number")
        return float(word)
    if get_origin(kind) is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        options = get_args(kind) or [member.value for member in kind]
        for option in options:
            if str(option).lower() == word:
                return option
        raise ValueError(" or ".join(map(str, options)))
    if kind is Path:
        if not word:
            raise ValueError("a path")
        return Path(os.path.normpath(folder / os.path.expanduser(text)))
    return text


class Reader:
    """Turns a tree into plain data for the schema, noting each problem and each key's place."""

    def __init__(
        self, root: type[BaseModel], problems: list[Problem], environment: abc.Mapping[str, str]
    ) -> None:
        self.origins: dict[Key, Origin] = {}
        self.secrets: dict[Key, str] = {}
        """Values that no message may show: secret keys, and whatever the environment gave."""
        self.with_variables: dict[Key, str] = {}
        """Values that took something from the environment, as they were written."""
        self.failed: set[Key] = set()
        self.sections: list[tuple[Key, type[BaseModel], dict[str, object]]] = []
        self._root = root
        self._environment = environment
        self._problems = problems

    def read(self, node: Node, annotation: object, key: Key = ()) -> object:
        self.origins.setdefault(key, node.origin)
        if isinstance(node, Default):
            return node.value
        shape = shape_for(annotation, type(node))
        if isinstance(node, Scalar) and node.null:
            if shape.form is None or NoneType in _choices(annotation):
                return None
            if shape.form is Section:
                node = Section(node.origin)
            elif not node.text:
                return self._fail(key, "has no value; give one, or remove it")
        if shape.form not in (None, type(node)):
            hint = {Scalar: "; if this is text, put it in quotes", Items: ", such as [a, b]"}
            wanted = f"expected {_FORMS[shape.form]}{hint.get(shape.form, '')}"
            return self._fail(key, f"found {_FORMS[type(node)]}, but {wanted}")
        if isinstance(node, Scalar):
            return self._scalar(node, annotation, key)
        if isinstance(node, Items):
            return [self.read(each, shape.child(n), (*key, n)) for n, each in enumerate(node.items)]
        return self._section(node, shape, key)

    def _fail(self, key: Key, message: str) -> object:
        self._problems.append(Problem(self.origins[key], key, message))
        self.failed.add(key)
        return None

    def _section(self, node: Section, shape: Shape, key: Key) -> dict[str, object]:
        data: dict[str, object] = {}
        for name, value in node.entries.items():
            here, annotation = (*key, name), shape.child(name)
            self.origins[here] = node.key_origins.get(name, value.origin)
            if shape.model and name not in shape.model.model_fields:
                message = f"unknown key; {self._instead(name, shape.model)}"
                self._problems.append(Problem(self.origins[here], here, message))
                continue
            empty = (
                isinstance(value, Scalar) and value.null and NoneType not in _choices(annotation)
            )
            if not (empty and shape.model and shape_for(annotation, Scalar).form is not Scalar):
                data[name] = self.read(value, annotation, here)
        if shape.model:
            self.sections.append((key, shape.model, data))
        return data

    def _instead(self, name: str, model: type[BaseModel]) -> str:
        if ":" in name:
            return "put a space after the colon"
        advice = nearest(name, model.model_fields)
        homes = [".".join(path) for path in _paths(self._root) if path[-1] == name]
        if homes and not advice.endswith("?"):
            return f"did you mean `{min(homes, key=len)}`?"
        return advice

    def _scalar(self, node: Scalar, annotation: object, key: Key) -> object:
        def expand(match: re.Match[str]) -> str:
            if match[0] == "$${":
                return "${"
            if not match[1]:
                self._fail(key, "write a variable as ${NAME}, or $${ for a literal ${")
            elif match[1] not in self._environment:
                self._fail(key, f"the environment variable {match[1]} is not set")
            return self._environment.get(match[1] or "", "")

        text = _VARIABLE.sub(expand, node.text)
        if key in self.failed:
            return None
        if re.search("[\0\ud800-\udfff]", text):
            return self._fail(key, "holds a NUL or a broken character; remove it")
        kinds = [k for k in _choices(annotation) if k is not NoneType and Shape(k).form is Scalar]
        if SecretStr in kinds or text != node.text:
            self.secrets[key] = text
        if text != node.text:
            self.with_variables[key] = node.text
        if not kinds:
            return _guess(text) if node.bare and text == node.text else text
        if key and key[-1] in NAME_OR_PATH and text.startswith(("./", "../")):
            return os.path.normpath(node.origin.folder / text)
        if key[-1:] == ("backend",) and ":" not in text and key not in self.secrets:
            return text.lower()
        expected = []
        for kind in sorted(kinds, key=lambda kind: kind is str):
            try:
                return _convert(text, kind, node.origin.folder)
            except ValueError as error:
                expected.append(str(error))
        found = "" if key in self.secrets else f", not {text[:40]!r}"
        return self._fail(key, f"expected {' or '.join(expected)}{found}")
