"""Keeps a second daemon out of a state folder."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from daemon.system.errors import Failure


class Claimed(Failure):
    """Another process has the folder."""


def _lock(state_dir: Path) -> int:
    try:
        state_dir.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(state_dir, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise Failure(
            f"the state folder {state_dir} cannot be used: {error.strerror}. Set `state_dir`"
        ) from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise Claimed(
            f"another storycast is already running on the state folder {state_dir}. "
            "Stop it, or set another `state_dir`"
        ) from None
    return descriptor


@contextmanager
def claim(state_dir: Path) -> Iterator[Callable[[], None]]:
    """The folder itself is locked: that needs no free space, and ends with the process.

    Gives a function that moves the lock to the folder which has that name by then.
    """
    descriptor = _lock(state_dir)

    def reclaim() -> None:
        nonlocal descriptor
        if not os.path.samestat(os.fstat(descriptor), state_dir.stat()):
            old, descriptor = descriptor, _lock(state_dir)
            os.close(old)

    try:
        yield reclaim
    finally:
        os.close(descriptor)


def is_claimed(state_dir: Path) -> bool:
    try:
        descriptor = os.open(state_dir, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False
