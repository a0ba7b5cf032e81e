"""Tells a book's format by its first bytes, and gets its paragraphs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from stages.books.blocks import Block, paragraphs
from stages.books.plain import plain_blocks
from stages.runtime.textfile import TextFileError, read_text

TEXT_BYTES = 8 * 2**20
FILE_BYTES = 128 * 2**20
CONVERSION_S = 120

CURE = "convert it to EPUB, DOCX or text"
_HTML = (".htm", ".html", ".xhtml")
_CONVERTED = {".docx": "DOCX", ".epub": "EPUB", ".pdf": "PDF", ".rtf": "RTF"}
_UNREADABLE = {
    ".acsm": "a ticket for a book with DRM",
    ".azw": "a Kindle book",
    ".azw3": "a Kindle book",
    ".djvu": "a DjVu scan",
    ".fb2": "a FictionBook",
    ".kfx": "a Kindle book",
    ".lit": "a Microsoft Reader book",
    ".mobi": "a Mobipocket book",
    ".odt": "an OpenDocument text",
    ".pages": "a Pages document",
}
_UNREADABLE_STARTS = {
    rb"\xd0\xcf\x11\xe0": "an old Word document (.doc), or one with a password",
    rb"(?s).{60}BOOKMOBI": "a Mobipocket or Kindle book",
}
_STARTS = {
    "archive": rb"PK\x03\x04",
    "pdf": rb"\s*%PDF-",
    "rtf": rb"\s*\{\\rtf",
    "html": rb"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html)",
}
SUFFIXES = frozenset({".doc", ".markdown", ".md", ".txt", *_HTML, *_CONVERTED, *_UNREADABLE})
"""What counts as a book in a folder. Those that cannot be read are then named."""


def _kind(path: Path) -> str:
    if os.path.exists(path) and not path.is_file():
        # Opening a pipe would wait for ever.
        raise TextFileError(f"{path}: not a plain file; name a book, or a folder of books")
    try:
        with path.open("rb") as file:
            head, size = file.read(1024), file.seek(0, os.SEEK_END)
    except OSError as error:
        raise TextFileError(f"{path}: {error.strerror}") from None
    suffix = path.suffix.lower()
    named = (name for start, name in _UNREADABLE_STARTS.items() if re.match(start, head))
    if name := next(named, _UNREADABLE.get(suffix)):
        raise TextFileError(f"{path}: this is {name}, which cannot be read; {CURE}")
    head = head.removeprefix(b"\xef\xbb\xbf")
    found = (kind for kind, start in _STARTS.items() if re.match(start, head))
    kind = next(found, "html" if suffix in _HTML else "text")
    if kind == "text" and suffix in _CONVERTED:
        raise TextFileError(f"{path}: this is no {_CONVERTED[suffix]} file, or it is damaged")
    if kind != "text" and size > FILE_BYTES:
        raise TextFileError(f"{path}: larger than the limit of {FILE_BYTES:,} bytes")
    return kind


def _converted(path: Path, kind: str) -> list[tuple[str, bool, int]]:
    """In a process of its own: a parser's memory, time and crashes stay out of the daemon."""
    command = [sys.executable, "-P", "-m", "stages.books.convert", kind, str(path)]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=CONVERSION_S,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise TextFileError(f"{path}: not read within the limit of {CONVERSION_S} s") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        reason = said or f"status {error.returncode}"
        raise TextFileError(f"{path}: its parser stopped ({reason}); {CURE}") from None
    except OSError as error:
        raise TextFileError(f"{path}: its parser could not start: {error.strerror}") from None
    answer = json.loads(done.stdout)
    if "refused" in answer:
        raise TextFileError(f"{path}: {answer['refused']}")
    return list(answer["paragraphs"])


def blocks_in(path: Path) -> list[Block]:
    """All that the file says, before anything is left out."""
    if (kind := _kind(path)) == "text":
        return plain_blocks(read_text(path, TEXT_BYTES, prose=True))
    blocks: list[Block] = []
    for text, heading, gap in _converted(path, kind):
        blocks += [Block.of(text, True)] if heading else paragraphs(text, gap)
    return blocks
