"""The real renderer on a clock that tests turn, and ffmpeg to judge what an output makes of it."""

import asyncio
import re
import subprocess
from contextlib import asynccontextmanager
from dataclasses import dataclass

import numpy as np

from rigs.waiting import until
from stages.encoding.packets import Packet, Track
from stages.outputs.protocol import OutputContext
from stages.outputs.registry import open_output
from stages.playout.feed import Feed
from stages.playout.mixer import Mixer
from stages.playout.programme import BLOCK, Programme
from stages.playout.renderer import Renderer
from stages.segment import SAMPLE_RATE
from tests.playout.media import CUTS, flat_picture, onsets, segment_of, tone

TINY = CUTS.model_copy(update={"width": 160, "height": 90, "motion": False})


def flashes(count, first_seq=0, **passage):
    """Each is a second long: 0.7 s dark and silent, then white with a beep."""
    for seq in range(first_seq, first_seq + 2 * count, 2):
        yield segment_of(seq, tone(0.7, level=0), flat_picture("black"), **passage)
        yield segment_of(seq + 1, tone(0.3, 1000), flat_picture("white"), **passage)


class Rig:
    def __init__(self, url, folder, start_sample):
        self.feed = Feed()
        self.output = open_output(url, OutputContext("main", self.feed, TINY, folder))
        self.programme = Programme(TINY.fps, start_sample)
        self.frames = 0
        self._renderer = Renderer(self.feed, TINY, Mixer())

    async def play(self, seconds, segments=(), lose=(), wait=True):
        for segment in segments:
            self.programme.schedule.add(segment)
        for _ in range(round(seconds * SAMPLE_RATE / BLOCK)):
            block = self.programme.step()
            packets = [Packet(Track.SEGMENT, each.at_sample, aired=each) for each in block.aired]
            packets += self._renderer.audio(block)
            for moment in block.moments:
                packets += self._renderer.video(moment)
            for packet in packets:
                if packet.track not in lose:
                    self.frames += packet.track is Track.H264
                    self.feed.publish(packet)
            await asyncio.sleep(0)
            if wait and self.output._offload._waiting.qsize() > 1000:
                await self.caught_up()
        if wait:
            await self.caught_up()

    async def caught_up(self):
        offload = self.output._offload
        await asyncio.sleep(0.01)
        await until(lambda: offload._waiting.empty() and not offload._busy_since, "the output")


@asynccontextmanager
async def on_air(url, folder, start_sample=0):
    rig = Rig(url, folder, start_sample)
    task = asyncio.create_task(rig.output.run())
    await asyncio.sleep(0)
    try:
        yield rig
    finally:
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled(), task.exception()


@dataclass
class Decoded:
    frames: int
    flashes: np.ndarray
    beeps: np.ndarray
    sound: np.ndarray

    def assert_in_sync(self, at_least):
        assert len(self.flashes) >= at_least, self
        assert abs(len(self.flashes) - len(self.beeps)) <= 1, self
        pairs = min(len(self.flashes), len(self.beeps))
        assert np.abs(self.flashes[:pairs] - self.beeps[:pairs]).max() < 0.05, self


def decode(source, *options):
    """By the ffmpeg program, which must have no complaint."""
    command = ["ffmpeg", "-nostats", "-v", "level+info", "-threads", "1", *options, "-i", source]
    command += ["-vf", "showinfo", "-fps_mode", "passthrough", "-an", "-f", "null", "-"]
    command += ["-af", "ashowinfo", "-vn", "-f", "f32le", "pipe:1"]
    done = subprocess.run(command, capture_output=True, timeout=120, stdin=subprocess.DEVNULL)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    complaints = re.findall(r".*\[(?:warning|error)\].*", log)
    assert not complaints, complaints[:5]
    frames = np.array(re.findall(r"_showinfo.*pts_time:(\S+).* mean:\[(\d+)", log), float)
    blocks = re.findall(r"_ashowinfo.*pts_time:(\S+).*nb_samples:(\d+)", log)
    times = np.concatenate([float(at) + np.arange(int(n)) / SAMPLE_RATE for at, n in blocks])
    sound = np.frombuffer(done.stdout, "<f4")
    flashed = onsets(frames[:, 0], frames[:, 1] > 128, quiet_s=0.3)
    return Decoded(len(frames), flashed, onsets(times, np.abs(sound) > 0.1, quiet_s=0.3), sound)
