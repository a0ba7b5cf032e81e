"""The pieces of media that playout hands to outputs."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from stages.segment import Aired


class Track(Enum):
    H264 = "h264"
    """One Annex B access unit: Constrained Baseline, headers on each keyframe."""
    OPUS = "opus"
    """20 ms."""
    PCM = "pcm"
    """20 ms of the final mix: 16-bit little-endian mono at `SAMPLE_RATE`."""
    YUV = "yuv"
    """One raw I420 frame, in BT.709 limited range."""
    SEGMENT = "segment"
    """A segment starts: see `Packet.aired`. It comes before the media of that moment."""


@dataclass(frozen=True)
class Packet:
    track: Track
    pts: int
    """Ticks of `VIDEO_RATE` for video, samples otherwise, from one origin. It never wraps."""
    data: bytes = field(default=b"", repr=False)
    keyframe: bool = False
    aired: Aired | None = None
    story: Literal["playing", "paused", "idle"] = "playing"
    """On `PCM`: whether a segment is heard, is held by a pause, or there is none."""
    cut: bool = False
    """On `H264`: the first frame after a dump."""
    quiet: bool = False
    """On `PCM`: nothing plays as planned, for the channel is off or waits for its next show."""
