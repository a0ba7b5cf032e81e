"""Inside a worker: answers the daemon's requests until the daemon has gone."""

import gc
import socket
import threading
import time
from contextlib import suppress

from daemon.observe.logs import start_logging
from daemon.workers import wire
from daemon.workers.host import Host
from daemon.workers.imports import Imports, Recorder
from daemon.workers.protocol import Answer, Load, Progress
from daemon.workers.system import name_process


def serve(connection: socket.socket, recorder: Recorder | None = None) -> None:
    start_logging()
    connection.setblocking(True)
    requests = connection.makefile("rb")
    sending = threading.Lock()
    last_progress = 0.0

    def send(answer: Answer | Imports) -> None:
        with sending:
            connection.sendall(wire.pack(answer))

    def progress(message: str) -> None:
        nonlocal last_progress
        if message or time.monotonic() - last_progress > 0.2:
            last_progress = time.monotonic()
            send(Progress(message))

    with suppress(EOFError, ConnectionError):
        load: Load = wire.read(requests)
        name_process(f"{load.kind}-{'tune' if load.in_background else 'work'}")
        host = Host(load, progress)
        loaded = host.answer(load)
        if recorder:
            send(recorder.imports(load.spec.backend))
        send(loaded)
        while True:
            send(host.answer(wire.read(requests)))
            # A used FFmpeg resampler is a reference cycle that holds a thread for each core.
            gc.collect(1)
