"""Small segments, a running playout, and decoders for what comes out of it."""

import asyncio
import io
import subprocess
from contextlib import asynccontextmanager, suppress

import av
import numpy as np
from PIL import Image

from stages.encoding.packets import Track
from stages.graphics.settings import VideoSettings
from stages.playout.feed import Feed
from stages.playout.playout import Playout
from stages.segment import SAMPLE_RATE, Line, Passage, Picture, Segment, Speech

SMALL = VideoSettings(width=320, height=180, bitrate_kbps=500)
CUTS = SMALL.model_copy(update={"crossfade_s": 0, "captions": False})
"""For flash and beep: a picture is there in full on its segment's first frame."""


def tone(seconds, hz=440, level=0.4):
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return (np.sin(2 * np.pi * hz * time) * level * 32767).astype("<i2").tobytes()


def picture_of(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92)
    return Picture(file.getvalue(), "test")


def flat_picture(colour, size=(320, 180)):
    return picture_of(Image.new("RGB", size, colour))


def textured_picture(seed=0, size=(320, 180)):
    """Soft blotches of colour, in which the drift can be seen."""
    blotches = np.random.default_rng(seed).integers(30, 230, (9, 16, 3), np.uint8)
    return picture_of(Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC))


def segment_of(seq, pcm, picture=None, text="", words=(), channel="main", **passage):
    lines = (Line(text),) if text else ()
    return Segment(channel, seq, Passage(text, lines, **passage), Speech(pcm, words), picture)


def tone_segment(seq=0, seconds=1.0, hz=440, text="The fox came back.", channel="main"):
    return segment_of(seq, tone(seconds, hz), textured_picture(seq), text, channel=channel)


def flash_and_beep(first_seq=0, dark_s=0.7, flash_s=0.3):
    """Two segments: black and silent, then white with a beep. Play them with `CUTS`."""
    return [
        segment_of(first_seq, tone(dark_s, level=0), flat_picture("black")),
        segment_of(first_seq + 1, tone(flash_s, 1000), flat_picture("white")),
    ]


@asynccontextmanager
async def running_playout(
    feed=None, video=SMALL, music=None, on_aired=lambda aired: None, start_sample=0, segments=()
):
    """Yields the playout; its feed is `playout.feed`."""
    feed = feed or Feed()
    playout = Playout(feed, video, music, on_aired, start_sample)
    playout.feed = feed
    for segment in segments:
        playout.add(segment)
    task = asyncio.create_task(playout.run())
    try:
        yield playout
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def collect(subscription, enough, timeout_s=60):
    """Packets, up to the first for which `enough` holds."""
    packets = []
    async with asyncio.timeout(timeout_s):
        async for packet in subscription:
            packets.append(packet)
            if enough(packet):
                break
    return packets


def decode_video(packets):
    """(pts, frame) for each H.264 packet."""
    codec = av.CodecContext.create("h264", "r")
    codec.thread_count = 1
    units = [packet for packet in packets if packet.track is Track.H264]
    frames = [frame for unit in units for frame in codec.decode(av.Packet(unit.data))]
    frames += codec.decode(None)
    return list(zip((unit.pts for unit in units), frames, strict=True))


def decode_audio(packets):
    """The first Opus packet's pts, and all samples as floats."""
    codec = av.CodecContext.create("opus", "r")
    codec.layout, codec.sample_rate = "mono", SAMPLE_RATE
    units = [packet for packet in packets if packet.track is Track.OPUS]
    frames = [frame for unit in units for frame in codec.decode(av.Packet(unit.data))]
    return units[0].pts, np.concatenate([frame.to_ndarray()[0] for frame in frames])


def brightness(frame):
    return float(frame.to_ndarray()[: frame.height].mean())


def onsets(times, active, quiet_s=0.1):
    """The times at which `active` turns true after a quiet stretch."""
    hits = np.asarray(times)[np.asarray(active)]
    return hits[np.diff(hits, prepend=-np.inf) > quiet_s]


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples)


def write_tone(path, hz, seconds=0.1, rate=SAMPLE_RATE):
    """A stereo file, in the format of its extension."""
    source = f"sine=frequency={hz}:duration={seconds}:sample_rate={rate}"
    command = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-ac", "2", f"file:{path}"]
    subprocess.run(command, check=True, timeout=60)
