"""A module's public names, as lines of text, and whether today's module still answers to them.

has LIMIT Alias               constants of the module
def cut(text, most=...)       a function, or with `async` a coroutine function
class Reader(path)            a class and its constructor
data Leaf(text, jpeg)         a class that keeps each of its arguments as an attribute
has Reader.size Reader.name   properties and other attributes
def Reader.read(count)        a method, without `self`
"""

import ast
import dataclasses
import dis
import enum
import inspect
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from inspect import Parameter, Signature
from typing import Any

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_GATHERING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_PUBLIC_HOOKS = {
    f"__{name}__"
    for name in ("call", "enter", "exit", "aenter", "aexit", "iter", "aiter", "len", "contains")
}


def _defined(source: str) -> list[str]:
    """What the module defines itself. What it merely imports is another module's name."""
    found: list[str] = []
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                found.append(name)
            case ast.Assign([ast.Name("__all__")], value):
                found += ast.literal_eval(value)
            case ast.Assign() | ast.AnnAssign():
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                found += [
                    each.id
                    for target in targets
                    for each in ast.walk(target)
                    if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
                ]
    return [name for name in dict.fromkeys(found) if not name.startswith("_")]


def _signature(owner: Any, name: str) -> Signature | None:
    """As a caller sees it, without types or the values of defaults."""
    thing = getattr(owner, name)
    if isinstance(thing, enum.EnumType) or getattr(thing, "_is_protocol", False):
        return None
    try:
        parameters = list(inspect.signature(thing).parameters.values())
    except (TypeError, ValueError):
        return None
    takes_self = inspect.isclass(owner) and not (
        inspect.isclass(thing)
        or isinstance(inspect.getattr_static(owner, name), staticmethod | classmethod)
    )
    return Signature(
        [
            Parameter(each.name, each.kind, default=each.empty if _required(each) else ...)
            if each.kind not in _GATHERING
            else Parameter(each.name, each.kind)
            for each in parameters[takes_self:]
        ]
    )


def _required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in _GATHERING


def _text(signature: Signature | None) -> str:
    return "" if signature is None else str(signature).replace("=Ellipsis", "=...")


def _fields(cls: type) -> list[str]:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(getattr(cls, "model_fields", None) or getattr(cls, "_fields", ()))


def _is_function(thing: object) -> bool:
    return inspect.isroutine(thing) and callable(thing)


def _function_line(owner: Any, name: str, prefix: str = "") -> str:
    kind = "async" if inspect.iscoroutinefunction(getattr(owner, name)) else "def"
    return f"{kind} {prefix}{name}{_text(_signature(owner, name))}"


def _class_lines(module: Any, name: str) -> Iterator[str]:
    cls, signature = getattr(module, name), _signature(module, name)
    arguments = set(signature.parameters) if signature else set()
    is_data = bool(arguments) and arguments <= set(_fields(cls))
    yield f"{'data' if is_data else 'class'} {name}{_text(signature)}"
    package = cls.__module__.partition(".")[0]
    ours = [
        base
        for base in cls.__mro__
        if base.__module__.partition(".")[0] in (package, "daemon", "stages")
    ]
    members = [
        member
        for member in dict.fromkeys(
            each for base in ours for each in (*inspect.get_annotations(base), *vars(base))
        )
        if (not member.startswith("_") or member in _PUBLIC_HOOKS)
        and member not in ("model_config", "model_post_init")
        and not (is_data and member in arguments)
    ]
    methods = [each for each in members if _is_function(getattr(cls, each, None))]
    if attributes := [f"{name}.{each}" for each in members if each not in methods]:
        yield f"has {' '.join(attributes)}"
    for method in methods:
        yield _function_line(cls, method, f"{name}.")


def lines(module_name: str, source: str) -> list[str]:
    if not (names := _defined(source)):
        return []
    module, constants, found = import_module(module_name), [], []
    for name in names:
        thing = getattr(module, name)
        is_own = str(getattr(thing, "__module__", "")).startswith(module_name)
        if is_own and inspect.isclass(thing):
            found += _class_lines(module, name)
        elif is_own and _is_function(thing):
            found.append(_function_line(module, name))
        else:
            constants.append(name)
    return [f"has {' '.join(constants)}"] * bool(constants) + found


def _has(owner: Any, name: str) -> bool:
    """A property may become a field, or an attribute that the constructor sets."""
    if hasattr(owner, name):
        return True
    for base in getattr(owner, "__mro__", ()):
        code = getattr(vars(base).get("__init__"), "__code__", None)
        steps = dis.get_instructions(code) if code else ()
        if name in inspect.get_annotations(base) or any(
            (step.opname, step.argval) == ("STORE_ATTR", name) for step in steps
        ):
            return True
    return False


def _refused_calls(old: Signature, new: Signature) -> Iterator[str]:
    present = list(new.parameters.values())
    served = set()
    for index, was in enumerate(old.parameters.values()):
        if was.kind in _GATHERING:
            now = next((each for each in present if each.kind is was.kind), None)
        elif was.kind is Parameter.POSITIONAL_ONLY:
            now = present[index] if index < len(present) else None
        else:
            now = new.parameters.get(was.name)
        if now is None:
            yield f"`{was.name}` is gone"
            continue
        served.add(now.name)
        by_position = was.kind in (*_POSITIONAL, Parameter.VAR_POSITIONAL)
        if now.kind not in (was.kind, Parameter.POSITIONAL_OR_KEYWORD) or (
            by_position and present.index(now) != index
        ):
            yield f"`{was.name}` has moved"
        if _required(now) and not _required(was):
            yield f"`{was.name}` has lost its default"
    for each in present:
        if _required(each) and each.name not in served:
            yield f"`{each.name}` is new and required"


def _breaks_of(module: Any, kind: str, entry: str) -> Iterator[str]:
    path, bracket, rest = entry.partition("(")
    class_name, _, name = path.rpartition(".")
    owner = getattr(module, class_name, None) if class_name else module
    if owner is None:
        return  # The line of the class itself says so.
    if not (_has if kind == "has" else hasattr)(owner, name):
        yield f"{path} is gone"
        return
    if kind in ("def", "async") and (kind == "async") != inspect.iscoroutinefunction(
        getattr(owner, name)
    ):
        yield f"{path} has changed between `def` and `async def`"
    if not bracket:
        return
    old, new = inspect.signature(eval(f"lambda {rest[:-1]}: None")), _signature(owner, name)
    if new is None:
        yield f"{path} can no longer be called"
        return
    yield from (f"{path}: {each}" for each in _refused_calls(old, new))
    for field in old.parameters if kind == "data" else ():
        if not _has(getattr(owner, name), field):
            yield f"{path}.{field} is gone"


def breaks(module_name: str, recorded: Iterable[str]) -> list[str]:
    """What a program that was written against the recorded lines could no longer do."""
    if not find_spec(module_name):
        return ["the module is gone"]
    found: list[str] = []
    for line in recorded:
        kind, _, rest = line.partition(" ")
        for entry in rest.split() if kind == "has" else [rest]:
            found += _breaks_of(import_module(module_name), kind, entry)
    return found
