"""Reads a sound file, as a server sends it or as it lies on disk."""

import io

import av
import numpy as np

from stages.backend import Floats

_MAX_SAMPLES = 100_000_000
# A writer that streams cannot know the length, and puts zero or a huge number in its place.
_UNKNOWN_LENGTH = 0x7FFF0000


def sound_format(data: bytes) -> str | None:
    """By content. Left to guess, FFmpeg would also follow playlists to other addresses."""
    if data[:4] in (b"RIFF", b"RIFX", b"RF64") and data[8:12] == b"WAVE":
        return "wav"
    if data[:3] == b"ID3" or data[:2] in (b"\xff\xfb", b"\xff\xf3", b"\xff\xe3"):
        return "mp3"
    return {b"fLaC": "flac", b"OggS": "ogg"}.get(data[:4])


def _check_complete(wav: bytes) -> None:
    at = 12
    while at + 8 <= len(wav):
        size = int.from_bytes(wav[at + 4 : at + 8], "little")
        if wav[at : at + 4] == b"data":
            if (found := len(wav) - at - 8) < size < _UNKNOWN_LENGTH:
                raise ValueError(f"the WAV is cut short: it has {found:,} of {size:,} bytes")
            return
        at += 8 + size + size % 2


def decode_sound(data: bytes) -> tuple[Floats, int]:
    """Return channels × samples, and the rate. Raise `ValueError` with the reason."""
    if (kind := sound_format(data)) is None:
        raise ValueError("it is not WAV, MP3, FLAC or Ogg")
    if data[:4] == b"RIFF":
        _check_complete(data)
    parts = []
    total = 0
    try:
        with av.open(io.BytesIO(data), "r", format=kind, metadata_errors="ignore") as container:
            if not container.streams.audio or container.streams.audio[0].codec_context is None:
                raise ValueError("it has no sound in a known encoding")
            stream = container.streams.audio[0]
            rate, channels = stream.rate, stream.channels
            # Packed, because PyAV cannot address more than eight planes.
            resampler = av.AudioResampler(format="flt")
            for frame in container.decode(stream):
                parts += [each.to_ndarray()[0] for each in resampler.resample(frame)]
                if (total := total + frame.samples * channels) > _MAX_SAMPLES:
                    raise ValueError(f"it is over the limit of {_MAX_SAMPLES:,} samples")
    except av.FFmpegError as error:
        raise ValueError(f"the {kind.upper()} data is damaged: {error.strerror}") from None
    samples = np.concatenate([np.zeros(0), *parts], dtype=np.float32)
    return samples.reshape(-1, max(channels, 1)).T, rate
