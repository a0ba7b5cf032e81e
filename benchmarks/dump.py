"""How long a dumped story stays on each live output: python -m benchmarks.dump

A real daemon streams to Chromium or to ffmpeg. Its voice is a stand-in that seldom pauses. Reruns
are off and the writer is slow, so whatever is seen or heard between a dump and the next story is of
the story that was dumped.
"""

import argparse
import asyncio
import base64
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import av
import numpy as np
from playwright.async_api import async_playwright

from benchmarks.stand_ins import Babbler
from rigs.network import free_port, leave_the_network
from rigs.running import Daemon
from rigs.waiting import until

OUTPUTS = ("webrtc", "http", "rtmp", "srt", "mp3")
_SETTINGS = (
    "models.text=[{backend: 'benchmarks.dump:SlowWriter'}]",
    "models.speech=[{backend: 'benchmarks.stand_ins:SlowVoice'}]",
    "models.image=[{backend: sketch}]",
    "moderation.judge=false",
    "channels.main.reruns=false",
)
WIDTH, HEIGHT = 160, 90
_PICTURE, _CAPTIONS = slice(0, HEIGHT // 4), slice(round(0.8 * HEIGHT), HEIGHT)
_BRIGHT, _LOUD, _UNLIKE = 110, 0.02, 3
_BEFORE_S, _LONGEST_S = 0.6, 4.0

_SAMPLE = """([width, height]) => {
  const video = document.querySelector("video");
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  const audio = new AudioContext();
  const ear = audio.createAnalyser();
  const { srcObject } = video;
  (srcObject ? audio.createMediaStreamSource(srcObject) : audio.createMediaElementSource(video))
    .connect(ear);
  const wave = new Float32Array(1024);
  setInterval(() => {
    if (!window.samples) return;
    canvas.clearRect(0, 0, width, height);
    canvas.drawImage(video, 0, 0, width, height);
    const { data } = canvas.getImageData(0, 0, width, height);
    const green = new Uint8Array(new Uint32Array(data.buffer).map((pixel) => pixel >> 8));
    ear.getFloatTimeDomainData(wave);
    samples.push([Date.now() / 1000, green, Math.max(...wave)]);
  }, 40);
}"""
_COLLECT = """() => {
  const taken = samples;
  window.samples = null;
  return taken.map(([at, green, level]) => [at, btoa(String.fromCharCode(...green)), level]);
}"""


class SlowWriter(Babbler):
    def generate(self, job):
        time.sleep(2)
        return super().generate(job)


class Receiver:
    """Notes when each packet arrives. Decoding waits for the end, as it would slow the daemon."""

    def __init__(self, *source):
        quick = ["-loglevel", "error", "-analyzeduration", "500000"]
        copy = ["-c", "copy", "-max_interleave_delta", "1", "-flush_packets", "1", "-f", "nut", "-"]
        self._ffmpeg = subprocess.Popen(["ffmpeg", "-nostdin", *quick, *source, *copy], stdout=-1)
        self._packets = []
        self._thread = threading.Thread(target=self._read)
        self._thread.start()

    def _read(self):
        with suppress(av.FFmpegError):
            self._stream = av.open(f"pipe:{self._ffmpeg.stdout.fileno()}", format="nut")
            for packet in self._stream.demux():
                self._packets.append((time.time(), packet))

    @property
    def receives(self):
        return bool(self._packets)

    def close(self):
        self._ffmpeg.kill()
        self._ffmpeg.wait()
        self._thread.join()

    def decoded(self):
        frames, levels = [], []
        for at, packet in self._packets:
            for frame in packet.decode():
                if isinstance(frame, av.VideoFrame):
                    frames.append((at, frame.to_ndarray(width=WIDTH, height=HEIGHT, format="gray")))
                else:
                    wave = frame.to_ndarray()
                    levels.append((at, wave.max() / (32768 if wave.dtype == np.int16 else 1)))
        return frames, levels


def lingered(frames, levels, at, ended):
    """Seconds from `at` to the first sample after the last that has some of the story."""

    def gone(samples, shows):
        times, found = zip(*((when, shows(each)) for when, each in samples), strict=True)
        if not any(found):
            return None
        after = max(index for index, each in enumerate(found) if each) + 1
        return max(times[after] - at, 0) if after < len(times) else np.inf

    frames, levels = (
        [(when, each) for when, each in samples if at - _BEFORE_S < when < ended]
        for samples in (frames, levels)
    )
    found = {"sound": gone(levels, lambda level: level > _LOUD) if levels else None}
    if frames:
        first, last = (frames[end][1][_PICTURE].astype(float) for end in (0, -1))

        def is_the_picture(frame):
            to_first, to_last = (np.abs(frame[_PICTURE] - each).mean() for each in (first, last))
            return to_first < to_last + _UNLIKE

        found["picture"] = gone(frames, is_the_picture)
        found["captions"] = gone(frames, lambda frame: frame[_CAPTIONS].max() > _BRIGHT)
    return {what: seconds for what, seconds in found.items() if seconds is not None}


async def dump_once(daemon, arm=None):
    """Gives the time of the command, and a time before the next story began."""

    def telling(status):
        channel = status["channels"]["main"]
        on_air = channel["story"] and channel["buffer_s"] > 10
        return on_air and daemon.json("/main/recent")[-1]["image_url"]

    await daemon.wait(telling, "a story with a picture")
    await asyncio.sleep(7)  # Its title has gone by then, and its picture has faded in.
    if arm:
        await arm()
    at = ended = time.time()
    assert daemon.command("dump")[0] == 200
    while ended < at + _LONGEST_S and not daemon.channel()["story"]:
        ended = time.time()
        await asyncio.sleep(0.1)
    return at, ended


async def on_the_page(daemon, count, by_webrtc):
    """On loopback alone, Chromium needs a flag and a permission for WebRTC. Else it falls back."""
    flags = ["--disable-gpu", "--autoplay-policy=no-user-gesture-required"]
    flags += ["--allow-loopback-in-peer-connection"] * by_webrtc
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags
        )
        page = await browser.new_page(permissions=["microphone"] * by_webrtc)
        await page.goto(f"{daemon.url}/?kiosk")
        await page.locator("#connection:empty").wait_for(state="attached", timeout=120_000)
        assert await page.evaluate("!!document.querySelector('video').srcObject") == by_webrtc
        await page.evaluate(_SAMPLE, [WIDTH, HEIGHT])

        async def arm():
            await page.evaluate("window.samples = []")
            await asyncio.sleep(_BEFORE_S)
            await until(lambda: page.evaluate("samples.at(-1)?.[2] > 0.1"), "sound")

        results = []
        for _ in range(count):
            times = await dump_once(daemon, arm)
            samples = await page.evaluate(_COLLECT)
            frames = [
                (when, np.frombuffer(base64.b64decode(green), np.uint8).reshape(HEIGHT, WIDTH))
                for when, green, _ in samples
            ]
            results.append(lingered(frames, [(when, level) for when, _, level in samples], *times))
        return results


async def in_ffmpeg(daemon, count, *source):
    with closing(Receiver(*source)) as receiver:
        await until(lambda: receiver.receives, "the stream")
        dumps = [await dump_once(daemon) for _ in range(count)]
    frames, levels = receiver.decoded()
    return [lingered(frames, levels, *times) for times in dumps]


async def measure(output, count, settings):
    rtmp = f"rtmp://127.0.0.1:{free_port()}/live/story"
    srt = f"srt://127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
    pushed = {"rtmp": [rtmp], "srt": [srt]}.get(output, [])
    with (
        tempfile.TemporaryDirectory() as folder,
        Daemon(Path(folder), *_SETTINGS, f"channels.main.outputs={pushed}", *settings) as daemon,
    ):
        await daemon.aired(1)
        sources = {
            "rtmp": ("-listen", "1", "-i", rtmp),
            "srt": ("-i", f"{srt}?mode=listener"),
            "mp3": ("-i", f"{daemon.url}/main/audio.mp3"),
        }
        if output in sources:
            return await in_ffmpeg(daemon, count, *sources[output])
        return await on_the_page(daemon, count, by_webrtc=output == "webrtc")


def summary(results):
    """A dump that fell between two captions or two words tells nothing of those."""
    cells = []
    for what in ("picture", "captions", "sound"):
        if seconds := [each[what] for each in results if what in each]:
            cells.append(f"{what} {np.median(seconds):.2f}, {max(seconds):.2f} ({len(seconds)})")
    return "; ".join(cells) or "nothing was received"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outputs", nargs="+", choices=OUTPUTS, default=OUTPUTS)
    parser.add_argument("--dumps", type=int, default=5, help="for each output")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()
    leave_the_network()
    print("Seconds from the command until it is gone: median, worst (of how many dumps)")
    for output in args.outputs:
        print(
            f"{output}: {summary(asyncio.run(measure(output, args.dumps, args.set)))}", flush=True
        )


if __name__ == "__main__":
    main()
