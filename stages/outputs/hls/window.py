"""The newest HLS segments, and their playlist."""

from dataclasses import dataclass, field

TARGET_S = 3
_LISTED = 10
_KEPT = 2 * _LISTED + 1
"""A player may ask for a segment one whole playlist after it was last listed."""


@dataclass(frozen=True)
class _Piece:
    number: int
    run: int
    """Rises at each discontinuity."""
    opens_run: bool
    duration_s: float
    data: bytes = field(repr=False)
    start: int


class Window:
    """One thread adds while another reads: the tuple is replaced, never changed."""

    def __init__(self, first_number: int) -> None:
        self._number = self._run = first_number
        self._all: tuple[_Piece, ...] = ()
        self.not_before = 0
        """Segments that start before this sample are withdrawn. Any thread may raise it."""

    @property
    def _pieces(self) -> list[_Piece]:
        return [each for each in self._all if each.start >= self.not_before]

    @property
    def newest(self) -> int | None:
        return pieces[-1].number if (pieces := self._pieces) else None

    def add(self, data: bytes, duration_s: float, after_gap: bool, start: int = 0) -> None:
        self._run += after_gap
        piece = _Piece(self._number, self._run, after_gap, duration_s, data, start)
        self._all = (*self._all, piece)[-_KEPT:]
        self._number += 1

    def segment(self, number: int) -> bytes | None:
        return next((each.data for each in self._pieces if each.number == number), None)

    def playlist(self) -> str | None:
        if not (listed := self._pieces[-_LISTED:]):
            return None
        lines = [
            "#EXTM3U",
            "#EXT-X-VERSION:3",
            f"#EXT-X-TARGETDURATION:{TARGET_S}",
            f"#EXT-X-MEDIA-SEQUENCE:{listed[0].number}",
            f"#EXT-X-DISCONTINUITY-SEQUENCE:{listed[0].run - listed[0].opens_run}",
        ]
        for piece in listed:
            if piece.opens_run:
                lines.append("#EXT-X-DISCONTINUITY")
            lines += [f"#EXTINF:{piece.duration_s:.3f},", f"{piece.number}.ts"]
        return "\n".join(lines) + "\n"
