"""Serves the old names in `stages.released`, and imports nothing until one is asked for."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from types import CodeType, ModuleType

from stages.released import MODULES, NAMES

_MODULES_THAT_LOST_NAMES = {
    *(name.partition(":")[0] for name in NAMES),
    *(name.rpartition(".")[0] for name in MODULES),
}


def old_names_of(module: str) -> Callable[[str], object]:
    """A `__getattr__` for the module, which gives the names and the submodules that it has lost."""
    lost = [name.partition(":")[2] for name in NAMES if name.startswith(f"{module}:")]

    def old_name(name: str) -> object:
        if name in lost:
            return resolve_name(NAMES[f"{module}:{name}"])
        if f"{module}.{name}" in MODULES:
            return import_module(f"{module}.{name}")
        if name == "__all__" and lost:  # For `from module import *`.
            return [*(each for each in vars(sys.modules[module]) if each[0] != "_"), *lost]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return old_name


class _MovedModule(Loader):
    def __init__(self, present: str, file: str) -> None:
        self._present, self._file = present, file

    def exec_module(self, module: ModuleType) -> None:
        # The same object under both names, so that setting an attribute works through either.
        sys.modules[module.__name__] = import_module(self._present)

    def get_code(self, name: str) -> CodeType | None:
        """For `python -m`."""
        return SourceFileLoader(self._present, self._file).get_code(self._present)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = old_names_of(module.__name__)
        super().exec_module(module)


class OldNames:
    """A finder for `sys.meta_path`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES and (now := find_spec(MODULES[name])) and now.origin:
            return ModuleSpec(name, _MovedModule(now.name, now.origin), origin=now.origin)
        # The two top packages may be running already, so they set `__getattr__` themselves.
        wanted = "." in name and name in _MODULES_THAT_LOST_NAMES
        spec = PathFinder.find_spec(name, path) if wanted else None
        if spec and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin)
        return spec
