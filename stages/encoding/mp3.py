"""MP3 whose length is known before it is encoded, so that any part of it can be made alone."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import chain

import av

from stages.encoding.encoders import audio_frame
from stages.segment import SAMPLE_RATE

FRAME_SAMPLES = 1152
FILE_KBPS = 64
FRAME_BYTES = FILE_KBPS * 125 * FRAME_SAMPLES // SAMPLE_RATE
"""It divides evenly, so no frame is padded."""


def mp3_encoder(kbps: int, **options: str) -> av.AudioCodecContext:
    codec = av.CodecContext.create("libmp3lame", "w")
    assert isinstance(codec, av.AudioCodecContext)
    codec.sample_rate, codec.layout = SAMPLE_RATE, "mono"
    codec.format, codec.time_base = "s16p", Fraction(1, SAMPLE_RATE)
    codec.bit_rate, codec.options = kbps * 1000, options
    return codec


def piece_size(samples: int) -> int:
    """One frame more than the sound fills, because the encoder delays it by almost that."""
    return (-(-samples // FRAME_SAMPLES) + 1) * FRAME_BYTES


def piece(pcm: bytes) -> bytes:
    """`piece_size` bytes, which need no other piece and may follow any."""
    size, codec = piece_size(len(pcm) // 2), mp3_encoder(FILE_KBPS, compression_level="7")
    pcm, step = pcm.ljust(size // FRAME_BYTES * FRAME_SAMPLES * 2, b"\0"), 8 * FRAME_SAMPLES
    frames = (audio_frame(pcm[at : at + step], at // 2) for at in range(0, len(pcm), step))
    units = (unit for frame in chain(frames, [None]) for unit in codec.encode(frame))
    return b"".join(map(bytes, units))[:size]


def id3_tag(texts: Mapping[str, str]) -> bytes:
    """ID3v2.4, with a text for each frame name such as `TIT2`."""

    def size_of(data: bytes) -> bytes:
        return bytes(len(data) >> shift & 0x7F for shift in (21, 14, 7, 0))

    bodies = {name: b"\3" + text.encode(errors="replace") for name, text in texts.items()}
    frames = b"".join(n.encode() + size_of(body) + b"\0\0" + body for n, body in bodies.items())
    return b"ID3\4\0\0" + size_of(frames) + frames
