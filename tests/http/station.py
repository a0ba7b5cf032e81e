"""The real server, viewers and playout, with a scripted daemon behind them."""

import asyncio
import itertools
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import cache

import aiohttp

from daemon.api.drills import Drills, drills_for
from daemon.api.status import (
    BufferedPassage,
    ChannelStatus,
    DumpedPassage,
    DumpReport,
    HeldSuggestion,
    Incident,
    ModelStatus,
    SegmentReport,
    Status,
    StorySummary,
    timestamp,
)
from daemon.app.brands import read_brand
from daemon.app.directory import StationDirectory
from daemon.channel.gate import blocklist_for
from daemon.config.schema import Config
from daemon.config.sections.http import HttpSettings
from daemon.http.server import serve
from daemon.observe.trends import Trends
from daemon.store.book import Leaf, book
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.feed import Feed
from tests.playout.media import SMALL, running_playout, tone_segment

TOKEN = "open-sesame-0451"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@cache
def _blocklist():
    return blocklist_for(Config())


class Station:
    """A `Control` whose answers are its attributes."""

    def __init__(self, channels, webrtc):
        self.viewers = Viewers(WebrtcSettings(**webrtc))
        self.feeds = {name: Feed() for name in channels}
        self.state = "on_air"
        self.ticking = True
        self.paused = False
        self.models = {
            kind: ModelStatus("healthy", backend, 71, 0)
            for kind, backend in [
                ("text", "transformers"),
                ("image", "sketch"),
                ("speech", "piper"),
            ]
        }
        self.warnings = ()
        self.outputs = ()
        self.economy = "full"
        self.incident_log = []
        self.refused_outputs = {}
        self.trends = Trends()
        self.drills_on = False
        self.reports = {name: [] for name in channels}
        self.pictures = {}
        self.commands = []
        self.refusal = None
        self.may_answer = asyncio.Event()
        self.may_answer.set()
        self.changes = {}
        """Fields of every channel's status."""
        self.directory = StationDirectory(Config(), None)
        self.configure(channels={name: {"video": SMALL} for name in channels})

    def configure(self, **keys):
        config = Config(**keys)
        brands = {name: read_brand(each) for name, each in config.channels.items()}
        blocklist = blocklist_for(config) if "moderation" in keys else _blocklist()
        self.directory.apply(config, brands, blocklist)

    def air(self, text, jpeg=None, channel="main", title="The Fox at the Door", story=0):
        seq = len(self.reports[channel])
        self.pictures[channel, seq] = jpeg
        image = jpeg and f"/{channel}/media/{seq}.jpg"
        self.reports[channel].append(
            SegmentReport(channel, seq, text, 1.0, timestamp(), image, "", "sketch", story, title)
        )

    def status(self):
        channels = {
            name: ChannelStatus(
                44.1,
                len(aired),
                0.0,
                self.viewers.count(name),
                self.paused,
                aired[-1].title if aired else "",
                aired[-1].text if aired else "",
                self.outputs,
                self.economy,
            )
            for name, aired in self.reports.items()
        }
        for name, plain in channels.items():
            branded = self.directory.branded(name, plain, "http://elsewhere")
            channels[name] = replace(branded, **self.changes)
        return Status(self.state, self.models, channels, self.warnings)

    def alive(self):
        return self.ticking

    def incidents(self):
        return self.incident_log

    async def rejected(self, incident):
        return self.refused_outputs.get(incident)

    def trend(self, span):
        return self.trends.over(span)

    def drills(self):
        faults = {kind: drills_for(kind, model.backend) for kind, model in self.models.items()}
        return Drills(self.drills_on, faults)

    def metrics(self):
        return b"storycast_up 1\n"

    def feed(self, channel):
        return self.feeds.get(channel)

    def running_outputs(self, channel):
        return []

    def recent(self, channel):
        return self.reports[channel][-50:]

    def suggestions(self, channel):
        return [HeldSuggestion("1f", "a storm", "mqtt")]

    def buffer(self, channel):
        return [BufferedPassage(9, 1, "The Fox at the Door", "He knocked.", "a fox", 1.5, False)]

    def buffered_image(self, channel, passage):
        return b"jpeg"

    async def dumps(self, channel, most):
        passages = (DumpedPassage(7, "The wolf came.", "a wolf", None),)
        return [DumpReport(7, "The Wolf", timestamp(), "mqtt", passages, 0)]

    async def stories(self, channel, before, most):
        last = {each.story: each for each in self.reports[channel]}.values()
        found = [
            StorySummary(each.story, each.title, True, each.seq, each.aired_at) for each in last
        ]
        return [each for each in found if before is None or each.number < before][::-1][:most][::-1]

    async def book(self, channel, story):
        aired = [each for each in self.reports[channel] if each.story == story]
        leaves = [Leaf(each.text, self.pictures[channel, each.seq]) for each in aired]
        return book(aired[0].title, channel, leaves, True) if aired else None

    async def image(self, channel, seq):
        return self.pictures.get((channel, seq))

    async def audio(self, channel, seq):
        return b"OggS" if (channel, seq) in self.pictures else None

    async def command(self, channel, command, sender):
        if self.refusal:
            raise self.refusal
        self.commands.append((channel, command, sender))
        await self.may_answer.wait()
        if command.action in ("pause", "resume"):
            self.paused = command.action == "pause"


def befall(station, model, fault, rejected=None, **fields):
    number = str(len(station.incident_log))
    incident = Incident(number, timestamp(), model, "x", fault, "", "", "clone", ("clone",))
    station.refused_outputs[number] = rejected
    kind = {"rejected": rejected.media_type} if rejected else {}
    station.incident_log.append(replace(incident, **kind, **fields))


async def keep_filled(playout, segments):
    for seq in itertools.count():
        while playout.buffer_s > 3:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        for segment in segments(seq):
            playout.add(segment)


@asynccontextmanager
async def playing(feed, segments=lambda seq: [tone_segment(seq)], video=SMALL, **options):
    """A playout that never runs out."""
    async with running_playout(feed, video, **options) as playout:
        filler = asyncio.create_task(keep_filled(playout, segments))
        try:
            yield playout
        finally:
            filler.cancel()
            await asyncio.wait([filler])


@asynccontextmanager
async def serving(channels=("main",), play=False, webrtc=None, **http):
    """Yields a `Station` with its `url`, and `http`, a client for paths under it."""
    station = Station(channels, webrtc or {})
    settings = HttpSettings(**{"listen": "127.0.0.1:0", **http})
    async with AsyncExitStack() as stack:
        for feed in station.feeds.values() if play else ():
            await stack.enter_async_context(playing(feed))
        stack.push_async_callback(station.viewers.close)
        station.url = await stack.enter_async_context(serve(station, station.viewers, settings))
        station.http = await stack.enter_async_context(aiohttp.ClientSession(station.url))
        yield station
