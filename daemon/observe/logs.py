"""Log lines on standard error, in a form that suits a terminal, journald or a log collector."""

import json
import logging
import os
import re
import sys
import threading
from datetime import UTC, datetime
from typing import Any, TextIO

from daemon.observe.repeats import SummingHandler

FORMAT_VARIABLE = "STORYCAST_LOG_FORMAT"
"""How the daemon passes `log_format` on to its children."""

_PRIORITIES = {"debug": 7, "info": 6, "warning": 4, "error": 3}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def in_json() -> bool:
    return os.environ.get(FORMAT_VARIABLE) == "json"


def is_journal(descriptor: int) -> bool:
    stream = os.fstat(descriptor)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"


def with_priority(level: str, line: str) -> str:
    """journald takes this prefix off again."""
    return f"<{_PRIORITIES.get(level, 2)}>{line}"


def json_line(time: float, level: str, logger: str, message: str, **more: object) -> str:
    at = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
    return json.dumps({"time": at, "level": level, "logger": logger, "message": message, **more})


def _plain(text: str) -> str:
    """Text from a model or a viewer must not start a line of its own or drive a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


class _Formatter(logging.Formatter):
    def __init__(self, journal: bool, as_json: bool) -> None:
        super().__init__()
        self._journal = journal
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        level, message = record.levelname.lower(), record.getMessage()
        traceback = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            more = {"traceback": traceback} if traceback else {}
            lines = [
                json_line(record.created, level, record.name, message, pid=record.process, **more)
            ]
        else:
            stamp = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname:<7} "
            lines = [("" if self._journal else stamp) + _plain(message)]
            lines += [f"  {_plain(line)}" for line in traceback.splitlines()]
        return "\n".join(with_priority(level, line) if self._journal else line for line in lines)


def _log_crash(*exc_info: Any) -> None:
    logging.getLogger("daemon").critical("an error was not handled", exc_info=exc_info)


def _log_thread_crash(crash: threading.ExceptHookArgs) -> None:
    if crash.exc_type is not SystemExit:
        _log_crash(crash.exc_type, crash.exc_value, crash.exc_traceback)


def start_logging(stream: TextIO | None = None) -> None:
    """`stream` is standard error unless given."""
    journal = is_journal(stream.fileno() if stream else 2)
    handler = SummingHandler(stream or sys.stderr)
    handler.setFormatter(_Formatter(journal, in_json()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("daemon", "stages"):
        logging.getLogger(package).setLevel(logging.INFO)
    if journal or in_json():
        logging.captureWarnings(True)
        sys.excepthook = _log_crash
        threading.excepthook = _log_thread_crash
