"""Reads text files as people really save them."""

from pathlib import Path

from charset_normalizer import from_bytes

_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# With more to choose from, a Western book is often taken for Windows-1250 and loses its accents.
_LEGACY = ["cp1252", "cp1251"]


class TextFileError(ValueError):
    pass


def decode_text(data: bytes, name: str, *, prose: bool = False) -> str:
    """Decode UTF-8, -16 or -32, with or without a mark, and make every line end in a newline.

    `prose` may also be in Windows-1252 or -1251. Settings have too few letters to tell those by.
    """
    # Given the choice, the library takes some valid UTF-8 with fine punctuation for Windows-1251.
    may_be_legacy = prose and data.decode(errors="ignore").encode() != data
    encodings = _UNICODE + _LEGACY if may_be_legacy else _UNICODE
    match = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()
    if match is None:
        raise TextFileError(f"{name}: this is not text in a known encoding; save the file as UTF-8")
    text = str(match)
    if "\0" in text:
        raise TextFileError(f"{name}: this is not a text file: it holds NUL characters")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit_bytes: int, *, prose: bool = False) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise TextFileError(f"{path}: {error.strerror}") from None
    if len(data) > limit_bytes:
        raise TextFileError(f"{path}: larger than the limit of {limit_bytes:,} bytes")
    return decode_text(data, str(path), prose=prose)
