"""`storycast segment`: runs the chunker on a text file."""

import argparse
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from daemon.system.errors import UsageError
from stages.chunking.grouping import Grouper, speech_seconds
from stages.chunking.reasoning import ReasoningFilter
from stages.chunking.sentences import SentenceCutter
from stages.chunking.spoken import spoken_text
from stages.runtime.textfile import TextFileError, decode_text, read_text

_LIMIT_BYTES = 16 * 2**20
_PIECE = 4096


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="text or Markdown; - reads standard input")
    parser.add_argument("--sentences", action="store_true", help="print sentences, not segments")
    parser.add_argument("--language", default="en", metavar="CODE", help="default: en")
    parser.add_argument(
        "--abbreviation",
        action="append",
        default=[],
        metavar="WORD",
        help="a further word whose full stop ends no sentence; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    reasoning = ReasoningFilter()
    reasoning.feed(_read(args.file))
    sentences = _sentences(reasoning.finish(), SentenceCutter(args.language, args.abbreviation))
    for text in sentences if args.sentences else _segments(sentences):
        spoken = spoken_text(text)
        row = {"text": text, "spoken": spoken, "seconds": round(speech_seconds(spoken), 1)}
        # JSON is UTF-8 whatever the locale.
        sys.stdout.buffer.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
    return 0


def _read(name: str) -> str:
    try:
        if name != "-":
            return read_text(Path(name), _LIMIT_BYTES, prose=True)
        data = sys.stdin.buffer.read(_LIMIT_BYTES + 1)
        if len(data) > _LIMIT_BYTES:
            raise UsageError(f"standard input: larger than the limit of {_LIMIT_BYTES:,} bytes")
        return decode_text(data, "standard input", prose=True)
    except TextFileError as error:
        raise UsageError(str(error)) from None


def _sentences(text: str, cutter: SentenceCutter) -> Iterator[str]:
    for start in range(0, len(text), _PIECE):
        yield from cutter.feed(text[start : start + _PIECE])
    yield from cutter.flush()


def _segments(sentences: Iterable[str]) -> Iterator[str]:
    grouper = Grouper()
    for sentence in sentences:
        yield from grouper.add(sentence)
    yield from grouper.flush()
