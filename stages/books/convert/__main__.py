"""`python -m stages.books.convert KIND FILE` prints the paragraphs, or a refusal, as JSON."""

import json
import os
import resource
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from stages.books.convert.paragraph import Paragraph, Refused
from stages.books.formats import CONVERSION_S, CURE, TEXT_BYTES
from stages.runtime.textfile import TextFileError, decode_text

UNPACKED_BYTES = 256 * 2**20
MEMORY_BYTES = 2 * 2**30


def _from_archive(path: Path) -> list[Paragraph]:
    with zipfile.ZipFile(path) as archive:
        # `zipfile` gives no more of a member than its stated size.
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
            raise Refused(f"it unpacks to more than the limit of {UNPACKED_BYTES:,} bytes")
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise Refused("this archive has a password; use a copy without one")
        names = archive.namelist()
        if "META-INF/container.xml" in names:
            from stages.books.convert.epub import from_epub

            return from_epub(archive)
    if any(name.startswith("word/") for name in names):
        from stages.books.convert.office import from_docx

        return from_docx(path)
    raise Refused(f"this is a ZIP archive, but neither EPUB nor DOCX; unpack it, or {CURE}")


def _paragraphs(kind: str, path: Path) -> list[Paragraph]:
    if kind == "archive":
        return _from_archive(path)
    if kind == "pdf":
        from stages.books.convert.pdf import from_pdf

        return from_pdf(path)
    if kind == "rtf":
        from stages.books.convert.office import from_rtf

        return from_rtf(path)
    from stages.books.convert.markup import from_html

    return from_html(decode_text(path.read_bytes(), "its text", prose=True))


def _answer(kind: str, path: Path) -> dict[str, object]:
    try:
        found = _paragraphs(kind, path)
    except (Refused, TextFileError) as error:
        return {"refused": str(error)}
    except MemoryError:
        return {"refused": f"reading it takes more than the limit of {MEMORY_BYTES:,} bytes"}
    except ImportError:
        raise
    except Exception as error:  # Each parser has its own ways to fail on a damaged file.
        return {"refused": f"the file is damaged ({str(error)[:200]!r}); get a new copy"}
    if sum(len(each.text) for each in found) > TEXT_BYTES:
        return {"refused": f"its text is longer than the limit of {TEXT_BYTES:,} characters"}
    # Some formats give the halves of a surrogate pair one by one.
    texts = (
        each.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore") for each in found
    )
    return {
        "paragraphs": [each._replace(text=text) for each, text in zip(found, texts, strict=True)]
    }


if __name__ == "__main__":
    os.nice(5)
    # The limit on time also ends a parser whose daemon has gone.
    for limit, most in ((resource.RLIMIT_AS, MEMORY_BYTES), (resource.RLIMIT_CPU, CONVERSION_S)):
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (most, most))
    json.dump(_answer(sys.argv[1], Path(sys.argv[2])), sys.stdout)
