"""A channel that flashes and beeps, an output on it, and a judge of what was received."""

import asyncio
import subprocess
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import psutil

from rigs.waiting import until
from stages.outputs.protocol import OutputContext
from stages.outputs.registry import check_output, open_output
from tests.playout.media import CUTS, brightness, flash_and_beep, onsets, running_playout

KEY = "dummy-key-7f3a9c"


async def reaches(output, state, detail=""):
    try:
        await until(lambda: output.status.state == state and detail in output.status.detail)
    except AssertionError:
        raise AssertionError(f"not {state} ({detail}): {output.status}") from None


def flashing(start_sample=0):
    segments = [each for second in range(120) for each in flash_and_beep(2 * second)]
    return running_playout(video=CUTS, segments=segments, start_sample=start_sample)


@asynccontextmanager
async def sending(url, playout):
    check_output(url)
    output = open_output(url, OutputContext("main", playout.feed, CUTS, Path("unused")))
    task = asyncio.create_task(output.run())
    try:
        yield output
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def senders(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if "stages.outputs.push.child" in child.cmdline():
                found.append(child)
    return found


@asynccontextmanager
async def ffmpeg(*arguments):
    process = await asyncio.create_subprocess_exec(
        "ffmpeg", "-v", "error", "-y", *map(str, arguments), stdin=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def recorder(url, path, *options, frames=100):
    """ffmpeg, copying the start of `url` into `path`."""
    source = (*options, "-analyzeduration", 3_000_000, "-i", url)
    return ffmpeg(*source, "-c", "copy", "-frames:v", frames, path)


async def finished(process):
    assert await asyncio.wait_for(process.wait(), 60) == 0


@dataclass
class Recording:
    video_s: list
    keyframes_s: list
    video_bytes: list
    flashes_s: np.ndarray
    beeps_s: np.ndarray
    formats: tuple


def decode(path):
    video_s, keyframes_s, sizes, bright, audio_s, loud = [], [], [], [], [], []
    with av.open(str(path)) as file:
        video, audio = file.streams.video[0], file.streams.audio[0]
        video.codec_context.options = {"err_detect": "explode"}
        for packet in file.demux(video, audio):
            for frame in packet.decode():
                if packet.stream is video:
                    assert not frame.is_corrupt
                    video_s.append(frame.time)
                    sizes.append(packet.size)
                    bright.append(brightness(frame) > 128)
                    keyframes_s += [frame.time] * frame.key_frame
                else:
                    audio_s.append(frame.time + np.arange(frame.samples) / frame.sample_rate)
                    loud.append(np.abs(frame.to_ndarray()).min(axis=0) > 0.1)
        formats = (video.name, video.width, audio.name, audio.profile, audio.channels, audio.rate)
    audio_s = np.concatenate(audio_s)
    flashes_s = onsets(video_s, bright, quiet_s=0.4)
    beeps_s = onsets(audio_s, np.concatenate(loud), quiet_s=0.4)
    return Recording(video_s, keyframes_s, sizes, flashes_s, beeps_s, formats)


def assert_in_sync(flashes_s, beeps_s, start_s):
    """A busy machine drops frames, which delays a flash. So the promptest flash is judged."""
    flashes_s = [each for each in flashes_s if each > start_s + 0.35]
    assert flashes_s and len(beeps_s)
    lags_s = [min((flash - beep for beep in beeps_s), key=abs) for flash in flashes_s]
    assert abs(min(lag for lag in lags_s if lag > -0.5)) <= 0.05, lags_s


def assert_fit_for_broadcast(path):
    recording = decode(path)
    times = recording.video_s
    assert recording.formats == ("h264", CUTS.width, "aac", "LC", 2, 48_000)
    assert recording.keyframes_s[0] == times[0]
    assert np.diff(times).min() > 0
    assert np.diff([*recording.keyframes_s, times[-1]]).max() <= 2 + np.diff(times).max()
    kbps = sum(recording.video_bytes[1:]) * 8 / 1000 / (times[-1] - times[0])
    assert 0.8 * CUTS.bitrate_kbps < kbps < 1.1 * CUTS.bitrate_kbps
    assert_in_sync(recording.flashes_s, recording.beeps_s, times[0])
    return recording
