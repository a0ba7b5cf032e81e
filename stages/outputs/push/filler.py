"""Pads H.264 up to a steady bitrate, which streaming services expect."""

from stages.segment import VIDEO_RATE

_START = b"\0\0\0\1\x0c"
_END = b"\x80"


class Filler:
    """Appends filler data units (type 12), which decoders skip."""

    def __init__(self, kbps: int, fps: int) -> None:
        self._bytes_per_s = kbps * 1000 / 8
        self._frame_ticks = VIDEO_RATE // fps
        # After a gap in the frames, a burst of padding would only hurt.
        self._most_owed = self._bytes_per_s * max(0.5, 1 / fps)
        self._owed = 0.0
        self._last_pts: int | None = None

    def pad(self, unit: bytes, pts: int) -> bytes:
        ticks = self._frame_ticks if self._last_pts is None else pts - self._last_pts
        self._last_pts = pts
        owed = min(self._owed + self._bytes_per_s * ticks / VIDEO_RATE, self._most_owed)
        room = int(owed) - len(unit) - len(_START) - len(_END)
        if room > 0:
            unit += _START + b"\xff" * room + _END
        self._owed = max(owed - len(unit), -self._bytes_per_s)
        return unit
