"""Serves the old names in `stages.released`, and imports nothing until one is asked for."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType

from stages.released import MODULES, NAMES

_MODULES_THAT_LOST_NAMES = {name.partition(":")[0] for name in NAMES}


class _MovedModule(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # The same object under both names, so that setting an attribute works through either.
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        def old_name(name: str) -> object:
            if present := NAMES.get(f"{module.__name__}:{name}"):
                return resolve_name(present)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = old_name
        super().exec_module(module)


class OldNames:
    """A finder for `sys.meta_path`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _MovedModule())
        spec = PathFinder.find_spec(name, path) if name in _MODULES_THAT_LOST_NAMES else None
        if spec and spec.origin:
            spec.loader = _WithOldNames(name, spec.origin)
        return spec
