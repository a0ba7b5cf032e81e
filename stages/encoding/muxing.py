"""Puts the shared H.264 and an AAC track into a container, in memory."""

import io
from fractions import Fraction
from typing import Any

import av

from stages.encoding.packets import Packet
from stages.graphics.settings import VideoSettings
from stages.segment import SAMPLE_RATE, VIDEO_RATE


class Pipe(io.RawIOBase):
    """Holds what a muxer writes, so that no disk or network error is raised through FFmpeg."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def aac_encoder() -> av.AudioCodecContext:
    codec = av.CodecContext.create("aac", "w")
    codec.sample_rate, codec.layout, codec.format = SAMPLE_RATE, "mono", "fltp"
    codec.time_base, codec.bit_rate = Fraction(1, SAMPLE_RATE), 96_000
    codec.options = {"aac_coder": "fast"}
    return codec


class Muxer:
    def __init__(
        self, kind: str, video: VideoSettings, options: dict[str, str], **metadata: str
    ) -> None:
        self._pipe = Pipe()
        self._file = av.open(self._pipe, "w", kind, options=options)
        self._file.metadata.update(metadata)
        self._video = self._file.add_mux_stream("h264", width=video.width, height=video.height)
        self._video.time_base = Fraction(1, VIDEO_RATE)
        self._frame_ticks = VIDEO_RATE // video.fps
        # This encoder is never fed. It supplies the AAC header.
        self._audio = self._file.add_stream("aac", SAMPLE_RATE, layout="mono")

    def add_video(self, packet: Packet, origin: int = 0) -> None:
        unit: av.Packet[Any] = av.Packet(packet.data)
        unit.stream, unit.time_base = self._video, Fraction(1, VIDEO_RATE)
        unit.pts = unit.dts = packet.pts - origin
        unit.duration, unit.is_keyframe = self._frame_ticks, packet.keyframe
        self._file.mux(unit)

    def add_audio(self, units: "list[av.Packet[Any]]") -> None:
        for unit in units:
            unit.stream = self._audio
            self._file.mux(unit)

    def take(self) -> bytes:
        """What has been muxed since the last call."""
        return self._pipe.take()

    def close(self) -> None:
        self._file.close()
