"""What a worker asks of the C library."""

import ctypes

_libc = ctypes.CDLL(None)


def trim_heap() -> None:
    """Give freed memory back: glibc keeps it otherwise, and the worker seems to grow."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
