"""Learns which modules a backend needs, and keeps the list for the daemon's next start."""

import hashlib
import json
import site
import sys
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stages.runtime.tuning import cache_folder

_KEPT_LISTS = 32
_OUR_PACKAGES = ("daemon", "stages")


@dataclass(frozen=True)
class Imports:
    """A worker says this once it has loaded."""

    modules: tuple[str, ...]
    """In the order in which they began, so that a module's preparations precede its imports."""


def _library_folders() -> list[Path]:
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return [Path(each) for each in folders]


class Recorder:
    """For the front of `sys.meta_path`. It finds nothing, and notes what was asked for."""

    def __init__(self) -> None:
        self._asked: dict[str, None] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self._asked.setdefault(name)

    def imports(self, backend: str) -> Imports:
        """A user's own code is left out, so that each worker reads it afresh."""
        folders = _library_folders()
        own = backend.replace(":", ".").partition(".")[0] if ":" in backend else None

        def is_library(package: str) -> bool:
            file = Path(getattr(sys.modules.get(package), "__file__", None) or "")
            return package != own and any(map(file.is_relative_to, folders))

        loaded = [name for name in list(self._asked) if sys.modules.get(name)]
        packages = {name.partition(".")[0] for name in loaded}
        shared = {*_OUR_PACKAGES, *filter(is_library, packages)}
        return Imports(tuple(name for name in loaded if name.partition(".")[0] in shared))


class Preload:
    """The list for one model. `model` is whatever tells it from others."""

    def __init__(self, model: object) -> None:
        # Installing or upgrading a package changes its folder, and so starts a new list.
        installed = [each.stat().st_mtime_ns for each in _library_folders() if each.is_dir()]
        name = hashlib.sha256(repr((model, sys.prefix, installed)).encode()).hexdigest()[:20]
        self.file = cache_folder().with_name("imports") / f"{name}.json"
        self.modules: tuple[str, ...] = ()
        self.runtime = ""
        """What ran the model when the list was made."""
        with suppress(OSError, ValueError, TypeError):
            self.runtime, *modules = map(str, json.loads(self.file.read_bytes()))
            self.modules = tuple(modules)

    def keep(self, imports: Imports, runtime: str) -> None:
        self.modules, self.runtime = imports.modules, runtime
        with suppress(OSError):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_text(json.dumps([runtime, *self.modules]))
            lists = sorted(self.file.parent.glob("*.json"), key=lambda each: each.stat().st_mtime)
            for old in lists[:-_KEPT_LISTS]:
                old.unlink()

    def forget(self) -> None:
        with suppress(OSError):
            self.file.unlink()
