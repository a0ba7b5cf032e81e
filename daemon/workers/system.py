"""What Linux and glibc offer for looking after a worker. Elsewhere these do nothing."""

import ctypes
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from daemon.system.cgroups import cgroup_folders

_PR_SET_CHILD_SUBREAPER = 36

_libc = ctypes.CDLL(None)
_adoptions = 0
_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 256 * 1024


def trim_heap() -> None:
    """Give freed memory back: glibc keeps it otherwise, and the process seems to grow."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)


def map_large_blocks() -> None:
    """Have frames and speech mapped one by one, so that freeing them leaves no holes in the heap.

    glibc does so at first, but raises its threshold to the largest block that has been freed.
    """
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)


def name_process(name: str) -> None:
    """For `top` and `ps -e`. A forked worker has its server's command line."""
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)


def queued_s(pid: int) -> float:
    """How long a process has been ready to run while other processes held the cores."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        return 0.0


@contextmanager
def adopting_orphans() -> Iterator[None]:
    """Keep it short: any other descendant that is orphaned meanwhile would never be reaped."""
    global _adoptions
    if _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError("this system does not let a process adopt another")
    _adoptions += 1
    try:
        yield
    finally:
        _adoptions -= 1
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, _adoptions, 0, 0, 0)


def usable_cores() -> int:
    """What the affinity mask allows, and the CPU quota of a container or a systemd unit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(min(cores or 1, cpu_quota())))


def cpu_quota(root: Path = Path("/")) -> float:
    """In cores: the tightest of this process's cgroup and those above it."""
    return min(map(_quota_of, cgroup_folders("cpu", root)), default=math.inf)


def _quota_of(group: Path) -> float:
    for files in (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")):
        with suppress(OSError, ValueError):
            words = " ".join((group / file).read_text() for file in files).split()
            quota, period = map(int, words)
            if quota > 0:
                return quota / period
    return math.inf
