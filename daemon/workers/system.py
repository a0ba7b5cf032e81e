"""What Linux and glibc offer for looking after a worker. Elsewhere these do nothing."""

import ctypes
from pathlib import Path

_libc = ctypes.CDLL(None)


def trim_heap() -> None:
    """Give freed memory back: glibc keeps it otherwise, and the worker seems to grow."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)


def queued_s(pid: int) -> float:
    """How long a process has been ready to run while other processes held the cores."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0.0
