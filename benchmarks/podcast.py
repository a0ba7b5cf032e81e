"""What downloads and a TV app cost, and do to the air: python -m benchmarks.podcast"""

import argparse
import asyncio
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

import aiohttp

from daemon.api.status import timestamp
from daemon.config.sections.history import HistorySettings
from daemon.store.journal import Journal
from daemon.store.store import Store
from rigs.network import leave_the_network
from rigs.running import Daemon
from rigs.sounds import syllables
from stages.encoding.mp3 import FILE_KBPS
from stages.rating.protocol import VARIABLE as JUDGE
from stages.segment import SAMPLE_RATE, Passage, Segment, Speech

_DOWNLOADS = 8
# More segments than the daemon keeps encoded, so that every download costs its full price.
_EPISODES, _SEGMENTS = 12, 6
_TEXT = "The fox crossed the bridge at dusk, with a letter in his mouth."
_STAND_INS = (
    "models.text=[{backend: 'benchmarks.stand_ins:Babbler'}]",
    "models.speech=[{backend: 'benchmarks.stand_ins:SlowVoice'}]",
    "models.image=[{backend: 'benchmarks.stand_ins:Gradients'}]",
    "channels.main={title: Harbour Tales, picture_every_s: 30}",
)


def store_episodes(state_dir: Path) -> None:
    state_dir.mkdir()
    with closing(Store(state_dir)) as store:
        journal = Journal(store, "main", HistorySettings())
        for index in range(_EPISODES * _SEGMENTS):
            story, place = divmod(index, _SEGMENTS)
            ends = {"opens_story": place == 0, "closes_story": place == _SEGMENTS - 1}
            pcm = (syllables(7 + index / 50, SAMPLE_RATE) * 20_000).astype("<i2").tobytes()
            passage = Passage(_TEXT, (), story=story + 1, **ends)
            segment = Segment("main", index + 1, passage, Speech(pcm))
            journal.voiced(segment)
            journal.aired(segment, timestamp())
            store.post(lambda db: None).result(60)


def enclosures(daemon: Daemon) -> list[str]:
    feed = ElementTree.fromstring(daemon.get("/main/feed.xml")[1])
    return [each.get("url") for each in feed.iter("enclosure")]


async def phase(daemon: Daemon, name: str, stream: str, downloads: int, seconds: float) -> None:
    urls, longest_s, fetched = cycle(enclosures(daemon)), 0.0, 0

    async def watch() -> None:
        nonlocal longest_s
        async with http.get(f"{daemon.url}/main/{stream}") as reply:
            await reply.content.readany()
            while (last := time.monotonic()) and await reply.content.readany():
                longest_s = max(longest_s, time.monotonic() - last)

    async def download() -> None:
        nonlocal fetched
        for url in urls:
            async with http.get(url, raise_for_status=True) as reply:
                async for data in reply.content.iter_any():
                    fetched += len(data)

    process = daemon.family()[0]
    async with aiohttp.ClientSession() as http:
        tasks = [asyncio.create_task(each()) for each in (watch, *[download] * downloads)]
        before = sum(process.cpu_times()[:2])
        ended, _ = await asyncio.wait(tasks, timeout=seconds, return_when="FIRST_COMPLETED")
        cores = (sum(process.cpu_times()[:2]) - before) / seconds
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    if ended:
        raise SystemExit(f"{name}: a request ended early: {ended.pop().exception()!r}")
    speed = fetched / (FILE_KBPS * 125) / seconds
    print(f"{name}: {cores:.2f} cores, longest wait {longest_s:.2f} s, downloads {speed:.0f}x")


async def measure(daemon: Daemon, seconds: float) -> None:
    await daemon.aired(1)
    await daemon.ready_for_trouble()
    dead_air_s = daemon.channel()["dead_air_s"]
    await phase(daemon, "live.mp4", "live.mp4", 0, seconds)
    await phase(daemon, "live.ts", "live.ts", 0, seconds)
    await phase(daemon, f"live.ts and {_DOWNLOADS} downloads", "live.ts", _DOWNLOADS, seconds)
    print(f"dead air: {daemon.channel()['dead_air_s'] - dead_air_s:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each of three phases")
    seconds = parser.parse_args().seconds
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder:
        store_episodes(Path(folder, "state"))
        with Daemon(Path(folder), *_STAND_INS, env={JUDGE: "off"}) as daemon:
            asyncio.run(measure(daemon, seconds))


if __name__ == "__main__":
    main()
