"""Cuts the stream into MPEG-TS segments."""

from collections import Counter

from stages.encoding.encoders import audio_frame
from stages.encoding.muxing import Muxer, aac_encoder
from stages.encoding.packets import Packet, Track
from stages.graphics.settings import VideoSettings
from stages.outputs.hls.window import TARGET_S, Window
from stages.outputs.offload import sample_of
from stages.segment import SAMPLE_RATE

_SHORTEST = SAMPLE_RATE
_LONGEST = round((TARGET_S + 0.3) * SAMPLE_RATE)
"""Reached only when playout skips frames. It still rounds to the target duration."""
# Every segment must shift its timestamps alike. The delay keeps the first ones positive.
_OPTIONS = {"avoid_negative_ts": "disabled", "max_delay": "200000"}
_TS_PACKET = 188


class Segmenter:
    def __init__(self, window: Window, video: VideoSettings) -> None:
        self._window = window
        self._video = video
        self._aac = aac_encoder()
        self._muxer: Muxer | None = None
        self._start = self._now = 0
        self._after_gap = True
        self._counts: Counter[int] = Counter()

    def write(self, packet: Packet) -> None:
        at = sample_of(packet)
        if self._muxer and self._start < self._window.not_before:
            self.finish()
        if self._muxer and at - self._start >= (_SHORTEST if packet.keyframe else _LONGEST):
            self._publish(self._muxer, at)
            self._open(at)
        elif not self._muxer and packet.keyframe and at >= self._window.not_before:
            self._open(at)
        if not self._muxer:
            return
        self._now = at
        if packet.track is Track.H264:
            self._muxer.add_video(packet)
        else:
            self._muxer.add_audio(self._aac.encode(audio_frame(packet.data, packet.pts)))

    def finish(self) -> None:
        wanted = self._start >= self._window.not_before
        if self._muxer and wanted and self._now - self._start >= _SHORTEST:
            self._publish(self._muxer, self._now)
        elif self._muxer:
            self._muxer.close()
        self._muxer, self._aac, self._after_gap = None, aac_encoder(), True

    def _open(self, at: int) -> None:
        self._muxer, self._start = Muxer("mpegts", self._video, _OPTIONS), at

    def _publish(self, muxer: Muxer, end: int) -> None:
        muxer.close()
        duration_s = (end - self._start) / SAMPLE_RATE
        self._window.add(self._count_on(muxer.take()), duration_s, self._after_gap, self._start)
        self._after_gap = False

    def _count_on(self, segment: bytes) -> bytes:
        """A new muxer starts its continuity counters at 0, which players take for a loss."""
        data = bytearray(segment)
        for at in range(0, len(data), _TS_PACKET):
            pid = (data[at + 1] & 0x1F) << 8 | data[at + 2]
            has_payload = bool(data[at + 3] & 0x10)
            self._counts[pid] = (self._counts[pid] + has_payload) % 16
            data[at + 3] = data[at + 3] & 0xF0 | self._counts[pid]
        return bytes(data)
