"""Finds the class that a `module:Class` name stands for."""

import importlib
from typing import Any


def import_named(target: str) -> Any:
    module, _, name = target.partition(":")
    return getattr(importlib.import_module(module), name)
