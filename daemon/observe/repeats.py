"""Sums up warnings and errors that repeat, so that a lasting fault cannot flood the log."""

import logging
import re
import threading
from collections import Counter
from typing import TextIO

SHOWN = 5
PERIOD_S = 60.0
_MAX_KINDS = 1024
# Ports, descriptors and addresses in memory differ among repeats of one error.
_INCIDENTAL = re.compile(r"0x[0-9a-f]+|fd=\d+|\d{4,}")

_Kind = tuple[str, int, str, str]


class SummingHandler(logging.StreamHandler[TextIO]):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream)
        self._since = 0.0
        self._counts: Counter[_Kind] = Counter()
        self._examples: dict[_Kind, str] = {}
        self._timer: threading.Timer | None = None

    def emit(self, record: logging.LogRecord) -> None:
        try:
            left_out = record.levelno >= logging.WARNING and self._count(record)
        except Exception:  # A message that does not fit its arguments must not reach the caller.
            self.handleError(record)
        else:
            if not left_out:
                super().emit(record)

    def _count(self, record: logging.LogRecord) -> bool:
        """Whether this one is left to the sum."""
        if abs(record.created - self._since) > PERIOD_S or len(self._counts) >= _MAX_KINDS:
            self._sum_up()
            self._since = record.created
        message = record.getMessage()[:1000]
        error = repr(record.exc_info[0]) if record.exc_info else ""
        kind = (record.name, record.levelno, _INCIDENTAL.sub("", message), error)
        self._counts[kind] += 1
        if self._counts[kind] <= SHOWN:
            return False
        self._examples[kind] = message
        if self._timer is None:
            self._timer = threading.Timer(self._since + PERIOD_S - record.created, self._end_period)
            self._timer.daemon = True
            self._timer.start()
        return True

    def _sum_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        counts, examples = self._counts, self._examples
        self._counts, self._examples, self._timer = Counter(), {}, None
        for kind, message in examples.items():
            text = f"{counts[kind] - SHOWN} more times: {message}"
            super().emit(logging.LogRecord(kind[0], kind[1], "", 0, text, None, None))

    def _end_period(self) -> None:
        self.acquire()
        try:
            self._sum_up()
        finally:
            self.release()

    def close(self) -> None:
        self._end_period()
        super().close()
