"""Decodes one music file, at the same loudness as every other."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from stages.playout.programme import BLOCK
from stages.segment import SAMPLE_RATE

_Sound = NDArray[np.float32]

_TARGET_RMS = 10 ** (-18 / 20)
_MOST_GAIN = 10.0
"""More would turn the hiss of a nearly silent file into a roar."""
_SILENT_POWER = 1e-7
_EXCERPTS = 20
_EXCERPT_BLOCKS = SAMPLE_RATE // BLOCK
_BAD_PACKETS = 200


def _open(path: Path) -> InputContainer:
    # Whatever a file turns out to hold, it may not make FFmpeg open a connection.
    options = {"protocol_whitelist": "file"}
    container = av.open(f"file:{path}", options=options, metadata_errors="ignore")
    if not container.streams.audio:
        container.close()
        raise ValueError("it holds no sound")
    return container


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """A tag between two joined files arrives as packets that cannot be decoded."""
    bad = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
            bad = 0
        except av.InvalidDataError:
            bad += 1
            if bad > _BAD_PACKETS:
                raise


def _form(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _blocks(container: InputContainer) -> Iterator[_Sound]:
    for _, frames in groupby(_frames(container), _form):
        resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE, frame_size=BLOCK)
        for frame in chain(frames, [None]):
            for block in resampler.resample(frame):
                sound = block.to_ndarray()[0].astype(np.float32) / np.float32(32768)
                yield sound if len(sound) == BLOCK else np.pad(sound, (0, BLOCK - len(sound)))


def _excerpts(path: Path) -> Iterator[_Sound]:
    """Hearing all of a long file first would leave a gap before it."""
    with _open(path) as container, suppress(av.FFmpegError):
        duration = container.duration or 0
        if duration <= _EXCERPTS * av.time_base:
            yield from islice(_blocks(container), _EXCERPTS * _EXCERPT_BLOCKS)
            return
        for index in range(_EXCERPTS):
            container.seek(duration * index // _EXCERPTS)
            yield from islice(_blocks(container), _EXCERPT_BLOCKS)


def _gain(path: Path) -> float:
    measures = [(np.mean(sound**2), np.abs(sound).max()) for sound in _excerpts(path)]
    powers = np.array([power for power, _ in measures if power > _SILENT_POWER])
    if not powers.size:
        return 1.0
    # Rests and fades do not make a piece seem quieter.
    rms = np.sqrt(powers[powers > powers.mean() / 10].mean())
    return float(min(_TARGET_RMS / rms, _MOST_GAIN, 1 / max(peak for _, peak in measures)))


def play_track(path: Path) -> Iterator[NDArray[np.int16]]:
    gain = _gain(path)
    with _open(path) as container:
        for sound in _blocks(container):
            # A peak that the excerpts missed turns the rest of the file down, and is not clipped.
            gain = min(gain, 1 / max(float(np.abs(sound).max()), 1 / _MOST_GAIN))
            yield np.rint(sound * (gain * 32767)).astype(np.int16)
