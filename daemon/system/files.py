"""Writes the files that commands make."""

import os
from contextlib import suppress
from pathlib import Path

from daemon.system.errors import Failure


def replace_whole(path: Path, data: bytes, mode: int | None = None) -> None:
    """The file appears complete or not at all. Without a `mode`, the umask decides."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".storycast-{os.getpid()}")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666)
        with open(descriptor, "wb") as file:
            file.write(data)
            if mode:
                os.fchmod(descriptor, mode)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, text: str, mode: int | None = None) -> None:
    try:
        replace_whole(path, text.encode(errors="surrogateescape"), mode)
    except OSError as error:
        raise Failure(f"{os.path.realpath(path)} cannot be written: {error.strerror}") from None


def keep_old(path: Path) -> Path:
    """Move a file aside, to a name that is free."""
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in range(100))
    try:
        return path.rename(next(each for each in names if not os.path.lexists(each)))
    except StopIteration:
        raise Failure(f"{path} has 100 older copies beside it; delete some") from None
    except OSError as error:
        raise Failure(f"{path} cannot be replaced: {error.strerror}") from None
