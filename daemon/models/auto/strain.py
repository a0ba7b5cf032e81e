"""Tells when a writer cannot keep its channels going. No I/O, and it reads no clock."""

import math
from collections import deque

LOOK_S = 1.0
WINDOW_S = 60
_WITHOUT_REST = 0.9
_NEARLY_OUT_S = 8.0
# A few refused scenes in a row make one dip, which says nothing of the machine.
_RECOVERED_S = 25.0
# Reruns let the buffer recover, so a writer that needs them shows only as one dip after another.
_RELAPSE_S = 1800


class Strain:
    """A writer that keeps up fills the buffers and then rests. One that works without rest, while
    a buffer still runs out, is too slow, whatever was measured before."""

    def __init__(self) -> None:
        self._buffers_s: deque[float | None] = deque(maxlen=round(WINDOW_S / LOOK_S))
        self._since_dip_s = math.inf

    def excuse(self) -> None:
        """The buffers are falling because of a repair."""
        self._buffers_s.clear()

    def too_slow(self, buffer_s: float | None) -> bool:
        """Call it every `LOOK_S` with the least buffer among the waiting jobs, if any waits."""
        looks = self._buffers_s
        looks.append(buffer_s)
        self._since_dip_s += LOOK_S
        working = [each for each in looks if each is not None]
        if buffer_s is None or len(looks) != looks.maxlen:
            return False
        restless = len(working) >= _WITHOUT_REST * len(looks)
        running_out = buffer_s < _NEARLY_OUT_S and buffer_s <= min(working)
        if not (restless and running_out):
            return False
        again, self._since_dip_s = WINDOW_S < self._since_dip_s < _RELAPSE_S, 0.0
        return again or max(working) < _RECOVERED_S
