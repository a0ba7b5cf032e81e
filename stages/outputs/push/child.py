"""The sender process: `python -m stages.outputs.push.child module:Sender PARENT_PID`."""

import fcntl
import json
import os
import resource
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from stages.encoding.packets import Packet, Track
from stages.outputs.push.wire import ALIVE, READY, UNWATCHED, WATCHED, Interrupted, read_packets
from stages.runtime.children import die_with_parent
from stages.runtime.plugins import import_named
from stages.segment import SAMPLE_RATE

_NICENESS = 5
_PIPE_BYTES = 1 << 20
_LOOK_S = 0.2
_TELL_S = 1.0


class _Sender(Protocol):
    """Built from the job's keys. It may block for ever, since the daemon holds the deadlines.

    It may have `watched() -> bool` too, which is called from another thread.
    """

    def send(self, packet: Packet) -> bool:
        """Whether the packet was sent, rather than skipped."""

    def close(self) -> None: ...


def _tell_audience(watched: Callable[[], bool], reports: int, stop: threading.Event) -> None:
    told, told_at = "", 0.0
    while not stop.wait(_LOOK_S):
        word = WATCHED if watched() else UNWATCHED
        if word != told or time.monotonic() - told_at >= _TELL_S:
            told, told_at = word, time.monotonic()
            os.write(reports, f"{word}\n".encode())


def _serve(sender: _Sender, reports: int) -> None:
    os.write(reports, f"{READY}\n".encode())
    stop, counting = threading.Event(), None
    if watched := getattr(sender, "watched", None):
        counting = threading.Thread(target=_tell_audience, args=(watched, reports, stop))
        counting.start()
    samples = 0
    for packet in read_packets(sys.stdin.buffer):
        if sender.send(packet) and packet.track is Track.PCM:
            samples += len(packet.data) // 2
            if samples >= SAMPLE_RATE:
                samples = 0
                os.write(reports, f"{ALIVE}\n".encode())
    stop.set()
    if counting:
        counting.join()
    sender.close()


def _main(sender_name: str, parent: str) -> None:
    die_with_parent(int(parent))
    os.nice(_NICENESS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold the stream key.
    if sys.platform == "linux":
        with suppress(OSError):  # A raw frame then wakes the daemon twice, not twenty times.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    reports = os.dup(1)
    os.dup2(2, 1)  # What native code prints must not pass for a report.
    try:
        _serve(import_named(sender_name)(**json.loads(sys.stdin.buffer.readline())), reports)
    except Exception as error:
        known = isinstance(error, Interrupted)
        reason = str(error) if known else f"the sender failed with {type(error).__name__}"
        os.write(reports, f"{reason}\n".encode())
        os._exit(1)  # Destructors would write to the broken connection again.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])
