"""Keeps the log pure JSON, whatever libraries and children print.

Standard error becomes a pipe to a small process, which passes log lines on and wraps all else.
A thread would not do: it would die with the daemon, before the words of a native crash were out.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from daemon.observe.logs import FORMAT_VARIABLE, is_journal, json_line, start_logging, with_priority

_MAX_LINE_BYTES = 1 << 20


def start_json_logging() -> None:
    """The daemon's own lines go straight out, so that its last ones wait for nobody."""
    os.environ[FORMAT_VARIABLE] = "json"
    direct = os.fdopen(os.dup(2), "w", encoding="ascii")
    start_logging(direct)
    reading, writing = os.pipe()
    command = [sys.executable, "-P", "-m", "daemon.observe.log_relay"]
    relay = subprocess.Popen(command, stdin=reading, stdout=direct, start_new_session=True)
    relay.returncode = 0  # It ends by itself after the last writer, so it is never waited for.
    os.dup2(writing, 2)
    os.close(reading)
    os.close(writing)


def relayed(raw: bytes) -> tuple[str, str]:
    """The level and the JSON of one line."""
    text = raw.decode(errors="replace").rstrip()
    with suppress(ValueError, RecursionError):
        entry = json.loads(text)
        names = ("time", "level", "logger", "message")
        if isinstance(entry, dict) and all(isinstance(entry.get(name), str) for name in names):
            return entry["level"], json.dumps(entry, allow_nan=False)
    return "info", json_line(time.time(), "info", "stderr", text)


def _relay() -> None:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    journal = is_journal(1)
    while raw := sys.stdin.buffer.readline(_MAX_LINE_BYTES):
        if raw.strip():
            level, line = relayed(raw)
            with suppress(OSError):  # A full disk must not stop those who log.
                os.write(1, f"{with_priority(level, line) if journal else line}\n".encode())


if __name__ == "__main__":
    _relay()
