"""Hands frames to the NDI runtime. That is native code, so it runs in a sender process."""

from fractions import Fraction

import numpy as np
from cyndilib import AudioSendFrame, FourCC, Sender, VideoSendFrame

from stages.encoding.packets import Packet, Track
from stages.outputs.push.wire import Interrupted
from stages.segment import SAMPLE_RATE

_BLOCK_SAMPLES = SAMPLE_RATE // 50


class NdiSender:
    def __init__(self, name: str, width: int, height: int, fps: int) -> None:
        self._width, self._height = width, height
        video = VideoSendFrame()
        video.set_resolution(width, height)
        video.set_frame_rate(Fraction(fps))
        video.set_fourcc(FourCC.UYVY)
        audio = AudioSendFrame(_BLOCK_SAMPLES)
        audio.sample_rate, audio.num_channels = SAMPLE_RATE, 2
        # Playout is the clock. A second one would drift against it.
        self._sender = Sender(name, clock_video=False, clock_audio=False)
        self._sender.set_video_frame(video)
        self._sender.set_audio_frame(audio)
        try:
            self._sender.open()
        except MemoryError:  # What cyndilib makes of any refusal.
            raise Interrupted("NDI refused the source; is its name already in use?") from None

    def _uyvy(self, i420: bytes) -> np.ndarray:
        """NDI's own layout, which every receiver takes as it is."""
        width, height = self._width, self._height
        planes = np.frombuffer(i420, np.uint8)
        u, v = planes[width * height :].reshape(2, height // 2, 1, width // 2)
        packed = np.empty((height // 2, 2, width * 2), np.uint8)
        packed[..., 1::2] = planes[: width * height].reshape(height // 2, 2, width)
        packed[..., 0::4], packed[..., 2::4] = u, v
        return packed.reshape(-1)

    def send(self, packet: Packet) -> bool:
        if packet.track is Track.YUV:
            return bool(self._sender.write_video(self._uyvy(packet.data)))
        mono = np.frombuffer(packet.data, "<i2").astype(np.float32) / np.float32(32768)
        return bool(self._sender.write_audio(np.stack([mono, mono])))

    def watched(self) -> bool:
        return bool(self._sender.get_num_connections(0))

    def close(self) -> None:
        self._sender.close()
