"""A whole channel in simulated time: the real storyteller, gate, healer, reruns, store and
schedule, over scripted workers. Only the Opus codec and the drawing of frames are left out."""

import asyncio
import itertools
import random
from collections import Counter, deque
from contextlib import asynccontextmanager, closing
from unittest.mock import patch

from daemon.channel.gate import ChannelGate, Gate
from daemon.channel.pipeline import Pipeline
from daemon.config.schema import ChannelSettings
from daemon.config.sections.history import HistorySettings
from daemon.healing.incidents import Incidents
from daemon.observe.metrics import Metrics
from daemon.store import journal
from daemon.store.store import Store
from daemon.store.writes import MAX_WRITES, WriteQueue
from daemon.system.tasks import crew
from rigs.simulation import UNREACHABLE, FakeBackend, fake_model, now
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.playout.schedule import Schedule
from stages.segment import SAMPLE_RATE, Picture, Speech
from stages.story.planning.choice import ChosenTeller

_WORDS = ["".join(each) for each in itertools.product(*["bdklmnprtv", "aeiou"] * 2, "nst")]


def write(worker, job):
    choices = random.Random(job.seed).choices
    first, *rest = (" ".join(choices(_WORDS, k=9)) for _ in range(3))
    closer = '"' * (job.opening.count('"') % 2)
    opening = f"{job.opening} {first}" if job.opening else first.capitalize()
    return " ".join([f"{opening}.{closer}", *(f"{each.capitalize()}." for each in rest)])


def paint(worker, job):
    return Picture(job.scene.encode(), worker.load.spec.backend)


class _Air(Schedule):
    """A schedule that follows the loop's clock, and wakes only at a segment's end."""

    def __init__(self, started):
        super().__init__(round(now() * SAMPLE_RATE))
        self._started = started
        self._news = asyncio.Event()

    def catch_up(self):
        for aired in self.advance(max(0, round(now() * SAMPLE_RATE) - self.now)):
            asyncio.get_running_loop().call_soon(self._started, aired)

    @property
    def buffer_s(self):
        self.catch_up()
        return super().buffer_s

    @property
    def live_s(self):
        self.catch_up()
        return super().live_s

    def add(self, segment):
        self.catch_up()
        super().add(segment)
        self._news.set()

    async def run(self):
        while True:
            self.catch_up()
            self._news.clear()
            await (asyncio.sleep(self.left_s + 1e-4) if self.playing else self._news.wait())


class SimulatedChannel:
    """Each model has a server and a second server. `on_air` is one life of the daemon."""

    def __init__(self, folder, segment_s=11, blocklist=(), classifier=None, judge=None, **settings):
        self.settings = ChannelSettings(**settings)
        self.history = HistorySettings()
        self.blocklist, self.classifier = blocklist, classifier
        self.speech = Speech(bytes(2 * segment_s * SAMPLE_RATE))
        work = {"text": (write, 4), "image": (paint, 3), "speech": (lambda *_: self.speech, 1)}
        self.backends = {
            kind: [FakeBackend(name, *how, local=False) for name in (kind, f"{kind}2")]
            for kind, how in work.items()
        }
        if classifier:
            self.backends["moderation"] = [classifier]
        if judge:
            self.backends["rating"] = [judge]
        self.aired = deque(maxlen=2000)
        self.counts = Counter()
        self.last_live_at = 0.0
        self.folder = folder
        self.max_writes = MAX_WRITES

    def moderate(self):
        """As a reload does, after `blocklist`, `classifier` or `settings` were changed."""
        words = ModerationSettings(blocklist=self.blocklist, default_blocklist=False)
        self.gate.blocklist = Blocklist(words)
        if self.classifier:
            self.models["moderation"].reconfigure([self.classifier.spec])
            self.gate.use(self.models["moderation"], [self.classifier.spec])
        if self.pipeline:
            self.pipeline.reconfigure(self.settings)

    @asynccontextmanager
    async def on_air(self):
        incidents = Incidents(Metrics(), lambda incident: None)
        self.models = {
            kind: fake_model(*backends, kind=kind, incidents=incidents)[0]
            for kind, backends in self.backends.items()
        }
        if self.classifier:
            self.models["moderation"] = fake_model(
                self.classifier, spare=self.backends["moderation"], kind="moderation"
            )[0]
        self.gate, self.pipeline = Gate(None, self.models.get("moderation"), Metrics()), None
        self.gate.judge = self.models.get("rating")
        self.moderate()
        self.store = Store(
            self.folder, clock=now, threaded=False, writes=WriteQueue(self.max_writes)
        )
        self.journal = journal.Journal(self.store, "main", self.history)
        self.air, self._first = _Air(self._started), True
        with (
            closing(self.store),
            patch.object(journal, "ogg_opus", lambda speech: b"sound"),
            patch.object(journal, "decode_speech", lambda audio: self.speech),
        ):
            past = await self.journal.resume()
            teller = ChosenTeller(
                "main", self.settings, lambda: "small", past.teller, blocks=self.gate.blocks
            )
            gate = ChannelGate(self.gate, lambda: self.settings)
            self.pipeline = Pipeline(
                "main", self.settings, self.models, gate, self.journal, past, teller, self.air
            )
            async with crew() as tasks:
                for kind, model in self.models.items():
                    tasks.start(kind, model.run())
                tasks.start("pipeline", self.pipeline.run())
                tasks.start("air", self.air.run())
                yield self
                self.air.catch_up()
                await asyncio.sleep(0)

    def _started(self, aired):
        segment, last = aired.segment, self.aired[-1].segment if self.aired else None
        self.pipeline.started(segment, f"{now():.0f}")
        first, self._first = self._first, False
        if first and last and (segment.seq, segment.passage) == (last.seq, last.passage):
            return  # A restart plays the segment that it cut short again.
        kind = self.pipeline.director.started(segment.seq).kind
        self.counts[kind] += 1
        self.counts["unspoken"] += segment.speech.unspoken
        self.counts["out of order"] += segment.seq != (last.seq + 1 if last else 1)
        self.aired.append(aired)
        if kind == "live":
            self.last_live_at = now()

    async def archived(self, after=0):
        """The live segments that have aired and are in the store."""
        query = "SELECT count(*) FROM segments WHERE channel = 'main' AND seq > ? AND aired_at > ''"
        return await self.store.read(lambda db: db.execute(query, (after,)).fetchone()[0])

    def take_away(self, *kinds):
        for kind in kinds or self.backends:
            for backend in self.backends[kind]:
                backend.outage = UNREACHABLE

    def bring_back(self):
        for backend in itertools.chain(*self.backends.values()):
            backend.outage = None
