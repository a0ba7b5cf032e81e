"""A real `Channel`, with all its shows, in simulated time, under a wall clock that can be set."""

import asyncio
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import datetime
from unittest.mock import patch

from daemon.channel import channel
from daemon.channel.gate import Gate
from daemon.config.schema import ChannelSettings
from daemon.config.sections.history import HistorySettings
from daemon.healing.incidents import Incidents
from daemon.observe.metrics import Metrics
from daemon.store import journal
from daemon.store.store import Store
from daemon.system.tasks import crew
from rigs.simulated_channel import paint, write
from rigs.simulation import UNREACHABLE, FakeBackend, fake_model, now
from stages.chunking.grouping import speech_seconds
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.playout import Playout
from stages.segment import SAMPLE_RATE, Segment, Speech

_STEP_S = 0.5


class _Silence(Speech):
    """As long as it says, in no memory."""

    def __init__(self, samples):
        super().__init__(b"")
        object.__setattr__(self, "_samples", samples)

    @property
    def samples(self):
        return self._samples


def _speak(worker, job):
    seconds = speech_seconds(" ".join(line.text for line in job.lines)) / job.speed + job.pause_s
    return _Silence(round(seconds * SAMPLE_RATE))


class _Playout(Playout):
    async def run(self):
        while True:
            await asyncio.sleep(_STEP_S)
            self._unreported += self._schedule.advance(round(_STEP_S * SAMPLE_RATE))
            self._report(self.now)


async def _in_line(work, *arguments):
    return work(*arguments)


@dataclass(frozen=True)
class Heard:
    at: float
    show: str | None
    segment: Segment

    @property
    def passage(self):
        return self.segment.passage

    @property
    def until(self):
        return self.at + self.segment.speech.duration_s


class SimulatedSchedule:
    """`on_air` is one life of the daemon. Times are ISO, with an offset."""

    def __init__(self, folder, start, timezone="UTC", writer=write, judge=None, **settings):
        self.folder, self.timezone, self.settings = folder, timezone, settings
        self.backends = {
            "text": FakeBackend("text", writer, 4, local=False),
            "image": FakeBackend("image", paint, 3, local=False),
            "speech": FakeBackend("speech", _speak, 1, local=False),
        } | ({"rating": judge} if judge else {})
        self.heard, self.events = [], []
        self.set_clock(start)

    def set_clock(self, time):
        self._offset = datetime.fromisoformat(time).timestamp() - now()

    def clock(self):
        return self._offset + now()

    async def until(self, time):
        await asyncio.sleep(datetime.fromisoformat(time).timestamp() - self.clock())

    def since(self, time):
        moment = datetime.fromisoformat(time).timestamp() if isinstance(time, str) else time
        return [each for each in self.heard if each.at >= moment]

    @property
    def status(self):
        return self.channel.status(0)

    @property
    def model_calls(self):
        return sum(each.calls for each in self.backends.values())

    def take_away(self, *kinds):
        for kind in kinds:
            self.backends[kind].outage = UNREACHABLE

    async def reload(self, **settings):
        self.settings |= settings
        await self.channel.reconfigure(ChannelSettings(**self.settings))

    def _report(self, report):
        segment = self.channel.playout.playing
        assert (segment.seq, segment.passage.story) == (report.seq, report.story)
        self.heard.append(Heard(self.clock(), self.channel.programming.wanted, segment))

    async def _follow_audience(self):
        while True:
            self.channel.follow_audience(self.viewers)
            await asyncio.sleep(1)

    @asynccontextmanager
    async def on_air(self):
        self.viewers = 0
        incidents = Incidents(Metrics(), lambda incident: None)
        self.models = {
            kind: fake_model(backend, kind=kind, incidents=incidents)[0]
            for kind, backend in self.backends.items()
        }
        gate = Gate(Blocklist(ModerationSettings(default_blocklist=False)), None, Metrics())
        gate.judge = self.models.get("rating")
        shared = channel.Shared(
            self.models,
            gate,
            self.folder,
            str,
            self._report,
            WebrtcSettings(),
            report_story=lambda name, event: self.events.append((self.clock(), event)),
            timezone=lambda: self.timezone,
            clock=self.clock,
        )
        self.store = Store(self.folder, clock=now, threaded=False)
        with (
            closing(self.store),
            patch.object(asyncio, "to_thread", _in_line),
            patch.object(channel, "Playout", _Playout),
            patch.object(journal, "ogg_opus", lambda speech: b"sound"),
            patch.object(journal, "decode_speech", lambda audio: _Silence(audio.samples)),
        ):
            own = journal.Journal(self.store, "main", HistorySettings())
            settings = ChannelSettings(**self.settings)
            self.channel = channel.Channel("main", settings, shared, own, await own.resume())
            async with crew() as tasks:
                for kind, model in self.models.items():
                    tasks.start(kind, model.run())
                tasks.start("channel", self.channel.run())
                tasks.start("audience", self._follow_audience())
                yield self
