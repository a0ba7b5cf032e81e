"""Finds the class that a `module:Class` name stands for."""

import importlib
import importlib.util
import re
from collections.abc import Sequence
from importlib.machinery import PathFinder
from typing import Any


def import_named(target: str) -> Any:
    module, _, name = target.partition(":")
    return getattr(importlib.import_module(module), name)


def require_module(target: str, folders: Sequence[str] = ()) -> None:
    """Raise `ValueError` unless its module is installed or in a folder. None of it is run."""
    package = re.split("[.:]", target)[0]
    if not (importlib.util.find_spec(package) or PathFinder.find_spec(package, list(folders))):
        raise ValueError(
            f"there is no module {package}; install it, or put it beside the config file"
        )
