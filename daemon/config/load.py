"""Reads a config file and its overrides, reporting every problem at once."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from daemon.config.overrides import apply_override, key_of
from daemon.config.profiles import find_config
from daemon.config.registered import check_section
from daemon.config.schema import Config
from daemon.config.tree import (
    Key,
    Node,
    Origin,
    Problem,
    Section,
    Unreadable,
    current_folder,
    parse,
)
from daemon.config.values import Reader
from daemon.system.errors import UsageError
from stages.runtime.textfile import TextFileError, read_text

MAX_FILE_BYTES = 1_000_000
_MAX_PROBLEMS = 50


@dataclass(frozen=True)
class Loaded:
    """A config, and what edits need to know of where it came from."""

    config: Config
    pinned: frozenset[str] = frozenset()
    """The dotted keys that overrides give, no deeper than `channels.NAME.KEY`."""
    with_variables: Mapping[Key, str] = field(default_factory=dict)


def load_config(
    path: Path | None, overrides: Sequence[str] = (), environment: Mapping[str, str] = os.environ
) -> Config:
    """`path` is a file, the name of a shipped profile, or `None` for the defaults."""
    return load(path, overrides, environment).config


def load(
    path: Path | None, overrides: Sequence[str] = (), environment: Mapping[str, str] = os.environ
) -> Loaded:
    problems: list[Problem] = []
    try:
        tree = _read(path, problems)
    except Unreadable as error:
        raise _report([*problems, error.problem]) from None
    for override in overrides:
        try:
            tree = apply_override(tree, override, problems)
        except Unreadable as error:
            problems.append(error.problem)

    reader = Reader(Config, problems, environment)
    data = reader.read(tree, Config)
    found = [
        ((*key, *inner), message)
        for key, model, section in reader.sections
        for inner, message in check_section(model, section, module_folders(path))
    ]
    try:
        config = Config.model_validate(data)
    except ValidationError as error:
        found += _explain(error)
    # A value that could not be read has been reported. It would only confuse its own checks, and
    # those of its section, which take it for missing.
    sections = {key[:-1] for key in reader.failed}
    for key, message in found:
        if key not in sections and not any(key[:n] in reader.failed for n in range(len(key) + 1)):
            problems.append(_locate(reader, key, message))
    if problems:
        raise _report(problems)
    given = {key_of(override)[:3] for override in overrides}
    pinned = (key[:3] for key in reader.origins if any(key[: len(each)] == each for each in given))
    dotted = frozenset(".".join(map(str, key)) for key in pinned)
    return Loaded(config, dotted, reader.with_variables)


def module_folders(path: Path | None) -> list[str]:
    """Where a user's own backends and outputs may lie: beside the config file, or here."""
    here = current_folder()
    return [str(here / path.parent), str(here)] if path else [str(here)]


def _read(path: Path | None, problems: list[Problem]) -> Node:
    if path is None:
        return Section(Origin("defaults", current_folder()))
    try:
        path = find_config(path)
        text = read_text(path, MAX_FILE_BYTES)
    except (TextFileError, OSError) as error:
        raise UsageError(str(error)) from None
    return parse(text, Origin(str(path), path.parent.resolve(), 1), problems)


def _explain(error: ValidationError) -> Iterator[tuple[Key, str]]:
    for each in error.errors():
        key = tuple(part for part in each["loc"] if part != "[key]")
        message = each["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if each["type"] == "missing":
            message = "this key is required"
        elif each["type"] == "too_short":
            if each["input"]:
                continue  # Only because its items were refused.
            message = "needs at least one entry"
        elif each["type"] == "too_long":
            message = f"may have at most {each['ctx']['max_length']} entries"
        yield key, message


def _locate(reader: Reader, key: Key, message: str) -> Problem:
    for place, secret in reader.secrets.items():
        # A validator may quote the value, or its start.
        for length in range(min(len(secret), 300) if place[: len(key)] == key else 0, 0, -1):
            message = message.replace(repr(secret[:length]), "***")
    known = next(key[:n] for n in range(len(key), -1, -1) if key[:n] in reader.origins)
    return Problem(reader.origins[known], key, message)


def _report(problems: list[Problem]) -> UsageError:
    problems.sort(key=lambda problem: problem.origin.line or MAX_FILE_BYTES)
    lines = list(dict.fromkeys(map(str, problems)))
    if len(lines) == 1:
        return UsageError(lines[0])
    more = [f"and {len(lines) - _MAX_PROBLEMS} more"] if len(lines) > _MAX_PROBLEMS else []
    heading = f"{len(lines)} problems in the config:"
    return UsageError("\n".join([heading, *lines[:_MAX_PROBLEMS], *more]))
