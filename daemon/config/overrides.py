"""`--set KEY=VALUE`, applied to the tree before it is given types."""

import re

from pydantic import BaseModel

from daemon.config.schema import Config
from daemon.config.tree import (
    MAX_DEPTH,
    Default,
    Items,
    Key,
    Node,
    Origin,
    Problem,
    Scalar,
    Section,
    Unreadable,
    current_folder,
    parse,
)
from daemon.config.values import Shape, shape_for


def key_of(override: str) -> tuple[str, ...]:
    dotted = override.partition("=")[0].strip()
    return tuple(re.sub(r"\[(\d+)\]", r".\1", dotted).split("."))


def apply_override(tree: Node, override: str, problems: list[Problem]) -> Node:
    origin = Origin("--set", current_folder())
    _, equals, text = override.partition("=")
    key = key_of(override)
    if not equals or not all(key) or len(key) > MAX_DEPTH:
        raise Unreadable(origin, "write KEY=VALUE, such as channels.main.temperature=0.7")
    return _replace(tree, Config, key, 0, parse(text, origin, problems, key))


def _open(default: Default) -> Node:
    """One level of a default, so that a part can change while the rest stays."""
    origin, value = default.origin, default.value
    if isinstance(value, BaseModel):
        value = {name: getattr(value, name) for name in value.model_fields_set}
    if isinstance(value, dict):
        return Section(origin, {name: Default(origin, each) for name, each in value.items()})
    if isinstance(value, tuple | list):
        return Items(origin, tuple(Default(origin, each) for each in value))
    return Scalar(origin, "")


def _replace(node: Node, annotation: object, key: Key, depth: int, value: Node) -> Node:
    """Copy on the way down: an alias may share these nodes with another place."""
    if depth == len(key):
        return value
    origin, name = value.origin, str(key[depth])
    if isinstance(node, Default):
        node = _open(node)
    shape = shape_for(annotation, Items if name.isdecimal() else Section)
    if isinstance(node, Scalar) and node.null:
        node = Items(origin) if shape.form is Items else Section(origin)
    if isinstance(node, Items):
        count = len(node.items)
        if name not in map(str, range(count + 1)):
            message = f"this is a list of {count}; use an index from 0, or {count} to add an item"
            raise Unreadable(origin, message, key[: depth + 1])
        index = int(name)
        old = node.items[index] if index < count else Scalar(origin, "")
        new = _replace(old, shape.child(index), key, depth + 1, value)
        return Items(node.origin, (*node.items[:index], new, *node.items[index + 1 :]))
    if not isinstance(node, Section):
        raise Unreadable(origin, f"this is a single value, with no key `{name}`", key[:depth])
    new = _replace(_entry(node, shape, name, origin), shape.child(name), key, depth + 1, value)
    key_origins = node.key_origins
    if depth == len(key) - 1 or name not in node.entries:
        key_origins = key_origins | {name: origin}
    return Section(node.origin, node.entries | {name: new}, key_origins)


def _entry(section: Section, shape: Shape, name: str, origin: Origin) -> Node:
    node = section.entries.get(name, Scalar(origin, ""))
    field = shape.model.model_fields.get(name) if shape.model else None
    if isinstance(node, Scalar) and node.null and field and not field.is_required():
        return Default(origin, field.get_default(call_default_factory=True, validated_data={}))
    return node
