"""`storycast inspect`: the checks that every output passes before it airs, run on files."""

import argparse
import json
import sys
from pathlib import Path

from stages.faults import Fault
from stages.image.checks import check_pixels
from stages.image.decoding import decode_picture, is_picture
from stages.speech.checks import check_sound
from stages.speech.decoding import decode_sound, sound_format

_LIMIT_BYTES = 256_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a PNG, JPEG, WebP or WAV file, or - for stdin"
    )


def _read(name: str) -> bytes:
    if name == "-":
        data = sys.stdin.buffer.read(_LIMIT_BYTES + 1)
    else:
        with Path(name).open("rb") as file:
            data = file.read(_LIMIT_BYTES + 1)
    if len(data) > _LIMIT_BYTES:
        raise ValueError(f"the file is over the limit of {_LIMIT_BYTES:,} bytes")
    return data


def _check_channels(data: bytes) -> None:
    """Each by itself, since mixing hides clipping. A voice may be on one side only."""
    channels, rate = decode_sound(data)
    silences = []
    for channel in channels:
        try:
            check_sound(channel, rate)
        except Fault as fault:
            if fault.name != "silence":
                raise
            silences.append(fault)
    if len(silences) == len(channels):
        raise silences[0]


def _reason(name: str) -> str | None:
    try:
        data = _read(name)
        if is_picture(data):
            check_pixels(decode_picture(data))
        elif sound_format(data):
            _check_channels(data)
        else:
            return f"unreadable: the file is {'not PNG, JPEG, WebP or WAV' if data else 'empty'}"
    except Fault as fault:
        return str(fault)
    except OSError as error:
        return f"unreadable: {error.strerror}"
    except ValueError as error:
        return f"unreadable: {error}"
    return None


def run(args: argparse.Namespace) -> int:
    status = 0
    for name in args.files:
        reason = _reason(name)
        print(json.dumps({"file": name, "ok": reason is None, "reason": reason}), flush=True)
        if reason is not None:
            status = 1
    return status
