"""Ties the sample count to the monotonic clock, and says what a slow machine gives up."""

from stages.encoding.packets import Track
from stages.segment import SAMPLE_RATE

_STALL_S = 2.0
_DROP_FRAMES_S = 0.12
_STRAINED = 0.7
_REST_S = 10.0


def blocks_per_wake(wanted: frozenset[Track]) -> int:
    """Waking up with cold caches costs more than a block does, and players buffer anyway."""
    if Track.YUV in wanted:
        return 1  # Raw frames are shown as they arrive.
    return 5 if wanted <= {Track.SEGMENT} else 2  # With three, Chromium lets the sound lag.


class Pacer:
    def __init__(self, now_s: float, sample: int, fps: int) -> None:
        self._origin_s, self._origin_sample = now_s, sample
        self._fps = fps
        self._load = 0.0
        self._still_until_s = now_s

    def late_s(self, now_s: float, sample: int) -> float:
        """How overdue the block at `sample` is; negative while there is time to wait.

        After a stall the story goes on from where it was, with no burst to catch up.
        """
        late_s = now_s - self._origin_s - (sample - self._origin_sample) / SAMPLE_RATE
        if late_s > _STALL_S:
            self._origin_s, self._origin_sample = now_s, sample
            return 0.0
        return late_s

    def affords_frame(self, now_s: float, sample: int) -> bool:
        return self.late_s(now_s, sample) < _DROP_FRAMES_S

    def affords_motion(self, now_s: float) -> bool:
        return now_s >= self._still_until_s

    def frame_took(self, start_s: float, end_s: float) -> None:
        # Capped, so that one hiccup does not stop the drift.
        self._load += (min(3.0, (end_s - start_s) * self._fps) - self._load) / 16
        if self._load > _STRAINED:
            self._still_until_s = end_s + _REST_S
