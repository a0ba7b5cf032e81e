"""The Piper voices that play characters, and their download, for which no line waits."""

import logging
import threading
import time

from stages.faults import Fault
from stages.speech.piper_files import find_voice, is_downloaded

log = logging.getLogger(__name__)

# All are trained on public-domain recordings, and are as quick as the default voice.
FEMALE = ("en_US-kristin-medium", "en_US-ljspeech-medium")
MALE = ("en_US-john-medium", "en_US-norman-medium")

_RETRY_S = 1800.0


class Downloads:
    """Nobody asked for these voices by name, so a slow network must not hold up the story."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._tried_at: dict[str, float] = {}

    def is_done(self, voice: str) -> bool:
        """If it is not, it is begun, unless another is under way."""
        if is_downloaded(voice):
            return True
        due = time.monotonic() >= self._tried_at.get(voice, -_RETRY_S) + _RETRY_S
        if due and not (self._thread and self._thread.is_alive()):
            first, self._tried_at[voice] = voice not in self._tried_at, time.monotonic()
            self._thread = threading.Thread(target=_download, args=(voice, first), daemon=True)
            self._thread.start()
        return False


def _download(voice: str, first: bool) -> None:
    try:
        find_voice(voice, lambda message: None)
    except Fault as fault:
        if first:
            log.warning("a character speaks in a changed voice for now: %s", fault.detail)
