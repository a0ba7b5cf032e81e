"""Tunes in to a real daemon by any of its ways, and notes when the first sound could be heard."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager

import av
import numpy as np

from daemon.system.tasks import cancel
from rigs.player import SDP, Player

WAYS = {"WebRTC": "whep", "live.mp4": "live.mp4", "MP3": "audio.mp3", "HLS": "hls/index.m3u8"}
_AUDIBLE = 0.01
# As a player that is set for low latency. FFmpeg would study the stream for five seconds.
_NO_STUDY = {"probesize": "2048", "analyzeduration": "1"}


class Ear:
    """It plays each frame after the one before, and never before that frame has come."""

    def __init__(self):
        self.first_sound_s = None
        self.longest_silence_s = 0.0
        self._began = self._played_to = self._heard_at = time.monotonic()

    def hear(self, frame):
        at = max(self._played_to, time.monotonic())
        self._played_to = at + frame.samples / frame.sample_rate
        samples = frame.to_ndarray()
        if np.abs(samples).max() > _AUDIBLE * (32768 if samples.dtype == np.int16 else 1):
            if self.first_sound_s is None:
                self.first_sound_s = at - self._began
            else:
                self.longest_silence_s = max(self.longest_silence_s, at - self._heard_at)
            self._heard_at = self._played_to


async def _over_webrtc(daemon, path, ear):
    player = Player()

    async def watch():
        while True:
            await player.frames("video", 1)

    watching = None
    try:
        _, answer = await asyncio.to_thread(daemon.get, path, (await player.offer()).encode(), SDP)
        await player.accept(answer.decode())
        watching = asyncio.create_task(watch())
        while True:
            ear.hear(*await player.frames("audio", 1))
    finally:
        await cancel(watching)
        await player.peer.close()


async def _over_http(daemon, path, ear):
    stop = threading.Event()

    def play():
        with av.open(daemon.url + path, options=_NO_STUDY, timeout=30) as stream:
            for frame in stream.decode(audio=0):
                ear.hear(frame)
                if stop.is_set():
                    return

    try:
        await asyncio.to_thread(play)
    finally:
        stop.set()


@asynccontextmanager
async def listening(daemon, way, channel="main"):
    ear, listen = Ear(), _over_webrtc if way == "WebRTC" else _over_http
    async with asyncio.TaskGroup() as tasks:
        task = tasks.create_task(listen(daemon, f"/{channel}/{WAYS[way]}", ear))
        yield ear
        task.cancel()
