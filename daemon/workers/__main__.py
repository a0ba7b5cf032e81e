"""The worker process: `python -m daemon.workers KIND SOCKET_FD PARENT_PID`."""

import os
import resource
import socket
import sys
import threading
import time
from contextlib import suppress

from stages.children import die_with_parent


def main(descriptor: int) -> None:
    # Imported late, so that a daemon killed during these imports takes this process with it.
    from daemon.logs import start_logging
    from daemon.workers import wire
    from daemon.workers.host import Host
    from daemon.workers.kinds import NICENESS
    from daemon.workers.protocol import Answer, Progress

    start_logging()
    connection = socket.socket(fileno=descriptor)
    connection.setblocking(True)
    requests = connection.makefile("rb")
    sending = threading.Lock()
    last_progress = 0.0

    def send(answer: Answer) -> None:
        with sending:
            connection.sendall(wire.pack(answer))

    def progress(message: str) -> None:
        nonlocal last_progress
        if message or time.monotonic() - last_progress > 0.2:
            last_progress = time.monotonic()
            send(Progress(message))

    with suppress(EOFError, ConnectionError):
        request = wire.read(requests)
        os.nice(19 if request.tune else NICENESS[request.kind])
        host = Host(request, progress)
        while True:
            send(host.answer(request))
            request = wire.read(requests)


if __name__ == "__main__":
    die_with_parent(int(sys.argv[3]))
    # The core dump of a model is gigabytes, and writing it would hold up the repair.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    main(int(sys.argv[2]))
