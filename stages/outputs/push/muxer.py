"""One connection's stream: the shared H.264, padded, and AAC, on a clock of its own."""

import io
from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer

from stages.encoding.packets import Packet, Track
from stages.outputs.push.filler import Filler
from stages.segment import SAMPLE_RATE, VIDEO_RATE

_AUDIO_BITRATE = 128_000


class Muxer:
    def __init__(self, container: OutputContainer, fps: int, kbps: int, first_ms: int) -> None:
        self._container = container
        self._fps, self._kbps = fps, kbps
        self._filler = Filler(kbps, fps)
        self._first_ms = first_ms
        self._origin: int | None = None
        self.now_ms = first_ms

    def _start(self, keyframe: Packet) -> None:
        # The keyframe carries the parameter sets that the container's header needs.
        with av.open(io.BytesIO(keyframe.data), "r", format="h264") as sample:
            template = sample.streams.video[0]
            self._video = self._container.add_stream_from_template(template, opaque=True)
        self._video.time_base = Fraction(1, VIDEO_RATE)
        self._video.codec_context.bit_rate = self._kbps * 1000  # FLV announces it.
        self._audio = self._container.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"})
        self._audio.layout, self._audio.bit_rate = "stereo", _AUDIO_BITRATE
        self._container.start_encoding()

    def write(self, packet: Packet) -> bool:
        """False for what comes before the first keyframe, which is left out."""
        if self._origin is None:
            if not packet.keyframe:
                return False
            self._start(packet)
            self._origin = packet.pts
        if packet.track is Track.H264:
            self._write_video(packet, packet.pts - self._origin)
            return True
        since = packet.pts - self._origin * SAMPLE_RATE // VIDEO_RATE
        if since >= 0:
            self._write_audio(packet, since)
        return since >= 0

    def _write_video(self, packet: Packet, since: int) -> None:
        unit = av.Packet(self._filler.pad(packet.data, packet.pts))
        unit.stream, unit.time_base = self._video, Fraction(1, VIDEO_RATE)
        unit.pts = unit.dts = since + self._first_ms * VIDEO_RATE // 1000
        unit.duration, unit.is_keyframe = VIDEO_RATE // self._fps, packet.keyframe
        self._container.mux(unit)

    def _write_audio(self, packet: Packet, since: int) -> None:
        mono = np.frombuffer(packet.data, "<i2").astype(np.float32) / np.float32(32768)
        frame = av.AudioFrame.from_ndarray(np.stack([mono, mono]), format="fltp", layout="stereo")
        frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
        frame.pts = since + self._first_ms * SAMPLE_RATE // 1000
        self.now_ms = frame.pts * 1000 // SAMPLE_RATE
        self._container.mux(self._audio.encode(frame))
