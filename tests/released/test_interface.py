"""Holds the record of each release against the present code. CONTRIBUTING.md has the cures."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from scripts.interface import names, surfaces

EXTRAS = ("ray", "cyndilib", "gguf")


def sections(record):
    parts = re.split(r"^\[(.+)\]$", record.read_text(), flags=re.MULTILINE)[1:]
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        yield pytest.param(title, body.strip().splitlines(), id=f"{record.stem}-{title}")


RECORDED = [each for record in Path(__file__).parent.glob("*.txt") for each in sections(record)]


def test_the_records_were_read():
    titles = {each.values[0] for each in RECORDED}
    assert titles > {*surfaces.SURFACES, "daemon.station", "stages.backend"}


@pytest.mark.parametrize(("title", "recorded"), RECORDED)
def test_what_was_released_still_works(title, recorded):
    try:
        if title in surfaces.SURFACES:
            found = surfaces.breaks(surfaces.SURFACES[title](), recorded)
        else:
            found = names.breaks(title, recorded)
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        pytest.skip(f"{error.name} is not installed: `make test` installs every extra")
    assert not found, "\n".join(found)


RELEASE = """
from dataclasses import dataclass
LIMIT = 3
def cut(text, most=1, *, strict=False): ...
@dataclass
class Leaf:
    text: str
    page: int = 0
class Reader:
    def __init__(self, path): pass
    async def read(self, count): ...
    @property
    def size(self): ...
"""


@pytest.fixture
def breaks_after(monkeypatch):
    def install(source):
        module = ModuleType("sample")
        module.__spec__ = sys.__spec__
        monkeypatch.setitem(sys.modules, "sample", module)
        exec(source, vars(module))

    def edit(*changes):
        install(source := RELEASE)
        recorded = names.lines("sample", source)
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        install(source)
        return names.breaks("sample", recorded)

    return edit


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("LIMIT = 3", "", "LIMIT is gone"),
        ("def cut", "def trim", "cut is gone"),
        ("class Reader", "class Book", "Reader is gone"),
        ("def read", "def take", "Reader.read is gone"),
        ("def size", "def length", "Reader.size is gone"),
        ("page: int = 0", "", "Leaf.page is gone"),
        ("most=1", "limit=1", "cut: `most` is gone"),
        ("most=1", "most", "cut: `most` has lost its default"),
        ("most=1", "least=0, most=1", "cut: `most` has moved"),
        ("most=1, *", "*, most=1", "cut: `most` has moved"),
        ("text, most", "text, /, most", "cut: `text` has moved"),
        ("strict=False", "strict=False, script", "cut: `script` is new and required"),
        ("path)", "path, mode)", "Reader: `mode` is new and required"),
        ("count)", "count, start)", "Reader.read: `start` is new and required"),
        ("async def", "def", "Reader.read has changed between `def` and `async def`"),
    ],
)
def test_a_break_is_found(breaks_after, old, new, said):
    assert said in breaks_after((old, new))


def test_compatible_changes_pass(breaks_after):
    assert not breaks_after(
        ("LIMIT = 3", "LIMIT = 4; OTHER = 1"),
        ("text, most=1, *, strict=False", "text='', most=2, strict=False, *, script=None"),
        ("page: int = 0", "page: int = 0\n    picture: bytes = b''"),
        ("path): pass", "path, mode='r'): self.size = 0"),
        ("def size", "def _size"),
    )


def test_a_module_that_is_gone_is_found():
    assert names.breaks("daemon.nowhere", []) == ["the module is gone"]


def test_breaks_outside_python_are_found():
    recorded = surfaces.lines({"run": {"--set", "-c"}, "send": {"argument1!"}, "init": set()})
    grown = {"run": {"--set", "-c", "-v"}, "send": {"argument1"}, "init": set(), "say": {"-o!"}}
    assert surfaces.breaks(grown, recorded) == []
    assert surfaces.breaks({"run": {"-c!"}, "send": {"argument1!", "--to!"}}, recorded) == [
        "init is gone",
        "run: --set is gone",
        "run: -c is now required",
        "send: --to is now required",
    ]
