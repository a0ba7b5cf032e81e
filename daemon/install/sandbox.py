"""Finds what the system service needs from the folders that its sandbox hides."""

import os
import pwd
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import pydantic

from daemon.config.schema import Config
from daemon.config.values import NAME_OR_PATH
from daemon.install.unit import SHIPPED, USER
from stages.image.diffusion_files import encoder_of
from stages.image.protocol import IpAdapter

HIDDEN = tuple(map(Path, ("/home", "/root", "/run/user", "/tmp", "/var/tmp")))


def _hidden(path: Path) -> bool:
    return any(map(path.is_relative_to, HIDDEN))


def _is_whole_home(path: Path) -> bool:
    return path in HIDDEN or path.parent == Path("/home")


def open_to_service(path: Path, writing: bool = False) -> bool:
    with suppress(OSError):
        facts, wanted = path.stat(), (0o5 if path.is_dir() else 0o4) | 0o2 * writing
        shift = 0
        with suppress(KeyError):
            account = pwd.getpwnam(USER)
            shift = 6 if facts.st_uid == account.pw_uid else 3 * (facts.st_gid == account.pw_gid)
        return stat.S_IMODE(facts.st_mode) >> shift & wanted == wanted
    return True  # What is missing is `doctor`'s to report.


def program_paths() -> Iterator[Path]:
    """The environment, the Python that it came from, and the checkout of an editable install."""
    yield from map(Path, (sys.prefix, sys.base_prefix))
    yield Path(pydantic.__file__).parents[1]
    yield SHIPPED.parent
    link = Path(sys.executable)
    for _ in range(8):
        if link.is_symlink():
            link = Path(os.path.normpath(link.parent / link.readlink()))
            # Python looks for its library beside the folder of the program.
            yield link if _is_whole_home(link.parent.parent) else link.parent.parent


def _named(value: object, key: str = "") -> Iterator[Path]:
    if isinstance(value, IpAdapter):
        value = value.model_copy(update={"encoder": encoder_of(value)})
    if isinstance(value, pydantic.BaseModel):
        for name, each in value:
            yield from _named(each, name)
    elif isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _named(each, key)
    elif isinstance(value, Path) and key != "state_dir":
        yield value
    elif key in NAME_OR_PATH and str(value).startswith("/"):
        yield Path(str(value))
        if str(value).lower().endswith(".onnx"):
            yield Path(f"{value}.json")


def config_paths(file: Path, config: Config) -> Iterator[Path]:
    """The file's folder where that will do: editors replace a file, and a bind keeps the old."""
    if not _is_whole_home(file.parent) and open_to_service(file.parent):
        yield file.parent
    yield file
    yield from _named(config)


def to_show(needed: Iterable[Path]) -> list[Path]:
    """The fewest paths to bind."""
    hidden = {each for path in needed for each in (path, path.resolve()) if _hidden(each)}
    return sorted(path for path in hidden if hidden.isdisjoint(path.parents))


def closed_to_service(needed: Iterable[Path], shown: list[Path]) -> list[Path]:
    """A bind gets past the permissions of the folders above it, but not those below."""
    closed = set()
    for path in (each.resolve() for each in needed):
        above = next((each.parents for each in shown if path.is_relative_to(each)), ())
        steps = (step for step in (path, *path.parents) if step not in above)
        closed |= {step for step in steps if not open_to_service(step)}
    return sorted(closed)
