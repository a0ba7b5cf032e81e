"""A segment's speech as a file."""

import io

import av

from stages.encoding.encoders import audio_frame
from stages.segment import SAMPLE_RATE, Speech

_SHORTEST_PCM = bytes(2 * SAMPLE_RATE // 50)
"""Players refuse a file with no sound in it."""
_PIECE_BYTES = 2 * SAMPLE_RATE // 10
"""A used encoder leaves a reference cycle that holds about a frame's worth of memory."""


def ogg_opus(speech: Speech) -> bytes:
    """This takes a moment, so call it off the event loop."""
    pcm = speech.pcm if speech.samples else _SHORTEST_PCM
    output = io.BytesIO()
    with av.open(output, "w", "ogg") as container:
        stream = container.add_stream(
            "libopus", SAMPLE_RATE, {"compression_level": "5"}, layout="mono", format="s16"
        )
        stream.bit_rate = 48_000
        for at in range(0, len(pcm), _PIECE_BYTES):
            container.mux(stream.encode(audio_frame(pcm[at : at + _PIECE_BYTES], at // 2)))
        container.mux(stream.encode(None))
    return output.getvalue()
