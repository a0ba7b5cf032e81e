"""Log lines on standard error, in a form that suits a terminal or journald."""

import logging
import os
import re
import sys

_SYSLOG_LEVELS = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def _to_journal() -> bool:
    stream = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"


class _Formatter(logging.Formatter):
    def __init__(self, journal: bool) -> None:
        super().__init__()
        self._journal = journal

    def formatMessage(self, record: logging.LogRecord) -> str:
        # Text from a model or a viewer must not start a line of its own or drive a terminal.
        message = _CONTROL.sub(lambda match: repr(match[0])[1:-1], record.message)
        if self._journal:
            return f"<{_SYSLOG_LEVELS.get(record.levelno, 2)}>{message}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname:<7} {message}"


def start_logging() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(_to_journal()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("daemon", "stages"):
        logging.getLogger(package).setLevel(logging.INFO)
