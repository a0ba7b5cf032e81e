"""H.264 and Opus, as WebRTC needs them."""

from fractions import Fraction

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType

from stages.encoding.packets import Packet, Track
from stages.encoding.repeats import Repeats
from stages.graphics.planes import Frame
from stages.graphics.settings import VideoSettings
from stages.segment import SAMPLE_RATE, VIDEO_RATE

_KEYFRAME_S = 2
_RARE_KEYFRAME_S = 10
"""When every subscriber asks for the keyframes that it needs."""
_FINEST_QUANTISER = 18
"""Left alone, x264 spends a third of a calm picture's bits on what no eye can see."""
_POLISHES = 2
"""The frames after a keyframe that x264 is always given."""
_KEYFRAME_GAP = VIDEO_RATE // 2
_BURST_S = 0.3
"""The largest frame, as time at full bitrate. WebRTC sends a frame unpaced."""
_BT709 = 1
_LIMITED_RANGE = 1


def set_up_x264(
    codec: VideoCodecContext, video: VideoSettings, burst_s: float, keyframe_s: int = _KEYFRAME_S
) -> None:
    codec.width, codec.height, codec.pix_fmt = video.width, video.height, "yuv420p"
    codec.time_base, codec.framerate = Fraction(1, VIDEO_RATE), Fraction(video.fps)
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    codec.color_range = _LIMITED_RANGE
    codec.thread_count = 1
    codec.options = {
        "preset": "ultrafast",
        "tune": "zerolatency",
        "crf": "20",
        "maxrate": f"{video.bitrate_kbps}k",
        "bufsize": f"{round(video.bitrate_kbps * max(burst_s, 1 / video.fps))}k",
        "forced-idr": "1",
        # The drift moves by quarter pixels, which the preset alone does not search for.
        "x264-params": f"keyint={keyframe_s * video.fps}:scenecut=0:subme=1:deblock=-1,-1",
    }


def video_frame(frame: Frame, pts: int) -> av.VideoFrame:
    rows = frame.data.reshape(-1, frame.width)
    picture = av.VideoFrame.from_numpy_buffer(rows, format="yuv420p")
    picture.pts, picture.time_base = pts, Fraction(1, VIDEO_RATE)
    return picture


def audio_frame(pcm: bytes, pts: int) -> av.AudioFrame:
    samples = np.frombuffer(pcm, "<i2", len(pcm) // 2)
    frame = av.AudioFrame.from_ndarray(samples[None, :], format="s16", layout="mono")
    frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, pts, Fraction(1, SAMPLE_RATE)
    return frame


class H264Encoder:
    """One frame in, one access unit out."""

    def __init__(self, video: VideoSettings) -> None:
        self._codec = av.CodecContext.create("libx264", "w")
        set_up_x264(self._codec, video, _BURST_S, _RARE_KEYFRAME_S)
        self._codec.options |= {"profile": "baseline", "qmin": str(_FINEST_QUANTISER)}
        self._repeats = Repeats(video.width, video.height)
        self._frame_ticks = VIDEO_RATE // video.fps
        self._frame_bytes = video.bitrate_kbps * 125 / video.fps
        self._overspent_bytes = 0.0
        self._polishes = 0
        self._keyframe_pts: int | None = None
        self._requests_met = 0

    def start_afresh(self) -> None:
        """The next frame is a keyframe, so that no trace of the last one is carried into it."""
        self._keyframe_pts = None

    def _wants_keyframe(self, pts: int, requests: int, regular: bool) -> bool:
        if self._keyframe_pts is None:
            return True
        since = pts - self._keyframe_pts
        asked = requests != self._requests_met and since >= _KEYFRAME_GAP
        every_s = _KEYFRAME_S if regular else _RARE_KEYFRAME_S
        return asked or since + self._frame_ticks > every_s * VIDEO_RATE

    def encode(
        self,
        frame: Frame,
        pts: int,
        keyframe_requests: int,
        changed: bool = True,
        regular_keyframes: bool = True,
    ) -> list[Packet]:
        keyframe = self._wants_keyframe(pts, keyframe_requests, regular_keyframes)
        # x264 earns its bitrate by the frames that it is given, and sharpens the picture with it.
        settled = not (self._overspent_bytes or self._polishes)
        if settled and self._repeats.possible and not (changed or keyframe):
            return [Packet(Track.H264, pts, self._repeats.repeat())]
        picture = video_frame(frame, pts)
        if keyframe:
            picture.pict_type = PictureType.I
            self._keyframe_pts, self._requests_met = pts, keyframe_requests
        [unit] = self._codec.encode(picture)
        self._overspent_bytes = max(0.0, self._overspent_bytes + unit.size - self._frame_bytes)
        self._polishes = _POLISHES if keyframe else max(0, self._polishes - 1)
        data = self._repeats.follow(bytes(unit), unit.is_keyframe)
        return [Packet(Track.H264, pts, data, unit.is_keyframe)]


class OpusEncoder:
    """One block in, one packet out."""

    def __init__(self) -> None:
        self._codec = av.CodecContext.create("libopus", "w")
        self._codec.sample_rate, self._codec.layout, self._codec.format = SAMPLE_RATE, "mono", "s16"
        self._codec.time_base = Fraction(1, SAMPLE_RATE)
        self._codec.bit_rate = 64_000
        self._codec.options = {"frame_duration": "20", "compression_level": "5"}

    def encode(self, pcm: bytes, pts: int) -> list[Packet]:
        packets = self._codec.encode(audio_frame(pcm, pts))
        return [Packet(Track.OPUS, pts, bytes(packet)) for packet in packets]
