"""Mixes the voice and the music, a block at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from stages.playout.music import Samples
from stages.playout.programme import BLOCK, Block

_FULL_SCALE = 32767
_AUDIBLE = 300
_DUCKED = 0.3
_HOLD_BLOCKS = 35
"""The music stays down through the pauses between words."""
_ATTACK, _RELEASE = 0.25, 0.03
_DECLICK = np.linspace(1, 0, 240, dtype=np.float32)


class Mixer:
    def __init__(self, music: Iterator[Samples] | None = None, volume: float = 0.0) -> None:
        self._music = music
        self._volume = volume
        self._gain = 0.0
        self._hold = 0
        self._last = 0.0
        self._unfinished: tuple[int, int] | None = None

    def mix(self, block: Block) -> bytes:
        sound = self._voice(block)
        if self._music:
            self._add_music(sound, self._music, block.paused or block.off)
        return np.rint(sound).astype("<i2").tobytes()

    def _voice(self, block: Block) -> NDArray[np.float32]:
        voice = np.zeros(BLOCK, np.float32)
        for span in block.spans:
            at = span.at_sample - block.at_sample
            pcm = span.segment.speech.pcm
            voice[at : at + span.samples] = np.frombuffer(pcm, "<i2", span.samples, span.offset * 2)

        # A pause, resume or skip cuts into the wave, which would click.
        first, last = (block.spans[0], block.spans[-1]) if block.spans else (None, None)
        continues = (first.segment.seq, first.offset) if first and first.offset else None
        if continues != self._unfinished:
            head = voice[: len(_DECLICK)]
            head += (self._last - head) * _DECLICK
        self._last, self._unfinished = float(voice[-1]), None
        if last and (end := last.offset + last.samples) < last.segment.speech.samples:
            self._unfinished = (last.segment.seq, end)
        return voice

    def _add_music(
        self, sound: NDArray[np.float32], blocks: Iterator[Samples], paused: bool
    ) -> None:
        peak = float(np.abs(sound).max())
        self._hold = _HOLD_BLOCKS if peak > _AUDIBLE else max(0, self._hold - 1)
        target = 0.0 if paused else self._volume * (_DUCKED if self._hold else 1)
        gain = self._gain + (target - self._gain) * (_ATTACK if target < self._gain else _RELEASE)
        if paused and gain < 1e-4:
            return
        music = next(blocks).astype(np.float32)
        # The music gets only the room that the voice leaves, so the sum cannot clip.
        room = max(0.0, _FULL_SCALE - peak) / max(1.0, float(np.abs(music).max()))
        sound += music * np.minimum(np.linspace(self._gain, gain, BLOCK, dtype=np.float32), room)
        self._gain = min(gain, room)
