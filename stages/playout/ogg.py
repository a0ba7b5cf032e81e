"""A segment's speech as a file."""

import io

import av

from stages.playout.encoders import audio_frame
from stages.segment import SAMPLE_RATE, Speech

_SHORTEST_PCM = bytes(2 * SAMPLE_RATE // 50)
"""Players refuse a file with no sound in it."""


def ogg_opus(speech: Speech) -> bytes:
    """This takes a moment, so call it off the event loop."""
    output = io.BytesIO()
    with av.open(output, "w", "ogg") as container:
        stream = container.add_stream(
            "libopus", SAMPLE_RATE, {"compression_level": "5"}, layout="mono", format="s16"
        )
        stream.bit_rate = 48_000
        container.mux(
            stream.encode(audio_frame(speech.pcm if speech.samples else _SHORTEST_PCM, 0))
        )
        container.mux(stream.encode(None))
    return output.getvalue()
