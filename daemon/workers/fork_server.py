"""Inside a fork server: does a backend's imports once, then forks a worker on each request.

It reads a list of modules, and answers a dot for each and then a newline. After that, each request
is a byte with a worker's socket attached, and the answer is a line with the worker's pid.
"""

import gc
import importlib
import os
import socket
import sys
import time
from contextlib import suppress

import psutil

from daemon.observe.logs import start_logging
from daemon.workers import wire
from daemon.workers.system import name_process, trim_heap
from stages.runtime.children import die_with_parent

_GPU_FILES = ("/dev/nvidia", "/dev/kfd", "/dev/dri/")


def serve_forks(control: socket.socket, daemon: int) -> socket.socket:
    """Return only in a new worker, with its connection to the daemon."""
    start_logging()
    name_process("fork-server")
    control.setblocking(True)
    with control, suppress(EOFError, ConnectionError):
        _preload(control)
        if not _can_fork():
            sys.exit()
        control.sendall(b"\n")
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            if _fork_orphan(control):
                die_with_parent(daemon)
                _refresh()
                return socket.socket(fileno=descriptors[0])
            os.close(descriptors[0])
    sys.exit()


def _preload(control: socket.socket) -> None:
    with control.makefile("rb") as stream:
        modules = wire.read(stream)
    for name in modules:
        if name not in sys.modules:
            # If it matters, the worker meets the same error and reports it.
            with suppress(Exception):
                importlib.import_module(name)
            control.sendall(b".")
    gc.collect()
    trim_heap()
    # A collection writes to every object that it visits, which would end the sharing of its page.
    gc.freeze()


def _can_fork() -> bool:
    """A fork copies neither threads nor the GPU's state, but the libraries would not know."""
    # OpenBLAS has threads, and is prepared for this: it ends them at the first fork.
    if (trial := os.fork()) == 0:
        os._exit(0)
    os.waitpid(trial, 0)
    files = [os.path.realpath(each) for each in os.scandir("/proc/self/fd")]
    has_gpu = any(file.startswith(_GPU_FILES) for file in files)
    # A thread is still listed for a moment after it has been joined.
    for _ in range(50):
        if psutil.Process().num_threads() == 1:
            return not has_gpu
        time.sleep(0.02)
    return False


def _fork_orphan(control: socket.socket) -> bool:
    """True in the worker. Its parent ends at once, so that the daemon adopts it.

    The daemon then learns how it ends, and it does not depend on this process.
    """
    if between := os.fork():
        os.waitpid(between, 0)
        # Only now is the worker the daemon's child.
        control.sendall(b"\n")
        return False
    between = os.getpid()
    if worker := os.fork():
        try:
            os.setpgid(worker, worker)
            control.sendall(b"%d" % worker)
        finally:
            os._exit(0)
    while os.getppid() == between:
        time.sleep(0.002)
    return True


def _refresh() -> None:
    """Python's own `random` is seeded anew by the fork."""
    importlib.invalidate_caches()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    if torch := sys.modules.get("torch"):
        torch.default_generator.seed()
