"""H.264 frames that say "as before", slipped in between those of x264.

x264 takes almost as long over an unchanged picture as over a new one, and most frames of a slow
drift are unchanged. A repeat is a P slice that skips every macroblock, so the decoder's reference
picture stays what x264 believes it to be. Only the frame numbers that follow must be mended.
"""

import re

_NUMBERS = 16
_KNOWN_HEADERS = re.compile(rb"\0\0\0\x01\x67\x42..\xda.*?\0\0\x01\x68\xce", re.DOTALL)
"""Baseline with CAVLC, one reference, four bits of frame number and no picture order count."""
_P_SLICE = b"\0\0\0\1\x41"
_NUMBER_SHIFT = 5
"""Of the frame number, within the first two bytes of a P slice's header."""


def _golomb(value: int) -> str:
    return f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1)


def _skipping_slice(macroblocks: int) -> bytes:
    bits = (
        _golomb(0)  # The first macroblock.
        + _golomb(5)  # P.
        + _golomb(0)  # The parameter set.
        + "0000"  # The frame number.
        + "000"  # References are counted, ordered and marked as by default.
        + _golomb(0)  # No change of quantiser.
        + _golomb(1)  # No deblocking.
        + _golomb(macroblocks)  # How many are skipped.
        + "1"
    )
    bits += "0" * (-len(bits) % 8)
    return _P_SLICE + int(bits, 2).to_bytes(len(bits) // 8)


class Repeats:
    """Every access unit of the stream must come from `repeat` or pass through `follow`."""

    def __init__(self, width: int, height: int) -> None:
        self._slice = _skipping_slice(-(-width // 16) * -(-height // 16))
        self._number = 0
        self.possible = False
        """False under headers of another form, which some other x264 may write."""

    def repeat(self) -> bytes:
        return self._numbered(self._slice)

    def follow(self, unit: bytes, keyframe: bool) -> bytes:
        if keyframe:
            self._number, self.possible = 0, bool(_KNOWN_HEADERS.match(unit))
            return unit
        return self._numbered(unit) if self.possible else unit

    def _numbered(self, unit: bytes) -> bytes:
        """The bytes on both sides of the number are never zero, so nothing needs escaping."""
        self._number = (self._number + 1) % _NUMBERS
        start, end = len(_P_SLICE), len(_P_SLICE) + 2
        head = int.from_bytes(unit[start:end]) & ~((_NUMBERS - 1) << _NUMBER_SHIFT)
        return unit[:start] + (head | self._number << _NUMBER_SHIFT).to_bytes(2) + unit[end:]
