"""Finds a font for each character: the user's, the packaged ones, then the system's."""

import logging
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import regex
import uharfbuzz as hb

log = logging.getLogger(__name__)

_PACKAGES = ("fontpkg_literata", "manimgx_fonts", "manimgx_fonts_cjk")
_SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
)
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s]")
_STYLED = regex.compile(r"italic|oblique|bold|black|light|thin|mono|condensed|color", regex.I)
_WEIGHT = 520
"""A little heavier than book weight, so that hairlines survive the encoder."""


def _files(folder: Path) -> list[Path]:
    found: list[Path] = []
    with suppress(OSError):
        found = [p for p in folder.rglob("*") if p.suffix.lower() in (".ttf", ".otf", ".ttc")]
    return sorted(found, key=lambda path: (bool(_STYLED.search(path.name)), len(path.name), path))


@cache
def _packaged() -> tuple[Path, ...]:
    specs = [spec for name in _PACKAGES if (spec := find_spec(name)) and spec.origin]
    files = [path for spec in specs for path in _files(Path(str(spec.origin)).parent)]
    # Emoji and symbol fonts also hold a few letters, and must not be asked first.
    upright = [path for path in files if "Italic" not in path.name]
    return tuple(sorted(upright, key=lambda path: "Emoji" in path.name or "Symbols" in path.name))


@cache
def _installed() -> tuple[Path, ...]:
    folders = [Path(os.path.expanduser(folder)) for folder in _SYSTEM_FOLDERS]
    return tuple(path for folder in folders for path in _files(folder))


@lru_cache(maxsize=64)
def _load(path: Path) -> hb.Font | None:
    try:
        font = hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))
    except hb.HarfBuzzError:
        return None
    font.set_variations({"wght": _WEIGHT, "opsz": 16})
    return font


def _candidates(preferred: Path | None) -> Iterator[Path]:
    if preferred:
        yield preferred
    yield from _packaged()
    yield from _installed()


def covers(font: hb.Font, cluster: str) -> bool:
    return all(font.get_nominal_glyph(ord(char)) for char in _INVISIBLE.sub("", cluster))


@lru_cache(maxsize=16_384)
def font_for(cluster: str, preferred: Path | None) -> hb.Font:
    """The first font that has the whole grapheme cluster; failing that, one that draws a box."""
    for path in _candidates(preferred):
        if (font := _load(path)) and covers(font, cluster):
            return font
    if len(cluster) > 1:
        return font_for(cluster[0], preferred)
    _warn_missing(script_of(cluster))
    return font_for(" ", preferred) if cluster != " " else hb.Font(hb.Face(b""))


def script_of(char: str) -> str:
    return unicodedata.name(char, "UNNAMED").split()[0]


@cache
def _warn_missing(script: str) -> None:
    log.warning(
        "no font has some %s characters, so they show as boxes; set `video.font` to one that "
        "does, or for Chinese, Japanese and Korean install the cjk extra: pip install '.[cjk]'",
        script,
    )
