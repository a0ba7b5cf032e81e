"""Progress of long work, on standard error."""

import shutil
import sys
import time

_LOG_EVERY_S = 5.0


class ProgressLine:
    """One line that is rewritten on a terminal, and a line now and then elsewhere."""

    def __init__(self) -> None:
        self._shown = ""
        self._shown_at = -_LOG_EVERY_S

    def update(self, text: str) -> None:
        if not text or text == self._shown:
            return
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"{text[:width]}\x1b[K\r", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._shown_at >= _LOG_EVERY_S:
            print(text, file=sys.stderr, flush=True)
        else:
            return
        self._shown, self._shown_at = text, time.monotonic()

    def say(self, text: str) -> None:
        """A line that stays."""
        print(text + ("\x1b[K" if sys.stderr.isatty() else ""), file=sys.stderr, flush=True)
