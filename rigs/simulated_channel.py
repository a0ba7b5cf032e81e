"""A whole channel in simulated time: the real storyteller, gate, healer, reruns, store and
schedule, over scripted workers. Only the Opus codec and the drawing of frames are left out."""

import asyncio
import itertools
import random
from collections import Counter, deque
from contextlib import asynccontextmanager, closing
from unittest.mock import patch

from daemon.channel.gate import Gate
from daemon.channel.pipeline import Pipeline
from daemon.config.schema import ChannelSettings
from daemon.config.sections.history import HistorySettings
from daemon.healing.incidents import Incidents
from daemon.observe.metrics import Metrics
from daemon.store import journal
from daemon.store.store import Store
from daemon.system.tasks import crew
from rigs.simulation import UNREACHABLE, FakeBackend, FakeWorker, fake_model, now
from stages.faults import Cause, Fault
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.playout.schedule import Schedule
from stages.segment import SAMPLE_RATE, Picture, Speech
from stages.story.teller import Storyteller

_WORDS = ["".join(each) for each in itertools.product(*["bdklmnprtv", "aeiou"] * 2, "nst")]
BAD_GATEWAY = Fault("server_error", "scripted", Cause.UNAVAILABLE)
NONSENSE = Fault("repetition", "scripted", Cause.OUTPUT)


def _write(worker, job):
    choices = random.Random(job.seed).choices
    first, *rest = (" ".join(choices(_WORDS, k=9)) for _ in range(3))
    closer = '"' * (job.opening.count('"') % 2)
    opening = f"{job.opening} {first}" if job.opening else first.capitalize()
    return " ".join([f"{opening}.{closer}", *(f"{each.capitalize()}." for each in rest)])


def _paint(worker, job):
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

    def __init__(self, folder, segment_s=11, blocklist=(), classifier=None, **settings):
        self.settings = ChannelSettings(**settings)
        self.history = HistorySettings()
        self.blocklist, self.policy = blocklist, ""
        self.speech = Speech(bytes(2 * segment_s * SAMPLE_RATE))
        work = {"text": (_write, 4), "image": (_paint, 3), "speech": (lambda *_: self.speech, 1)}
        self.backends = {
            kind: [FakeBackend(name, *how, local=False) for name in (kind, f"{kind}2")]
            for kind, how in work.items()
        }
        if classifier:
            self.backends["moderation"] = [classifier]
        self.aired = deque(maxlen=2000)
        self.counts = Counter()
        self.last_live_at = 0.0
        self._folder = folder

    def moderate(self):
        """As a reload does, after `blocklist`, `policy` or `settings` were changed."""
        words = ModerationSettings(blocklist=self.blocklist, default_blocklist=False)
        self.gate.blocklist, self.gate.policy = Blocklist(words), self.policy
        if self.pipeline:
            self.pipeline.reconfigure(self.settings)

    @asynccontextmanager
    async def on_air(self):
        incidents = Incidents(Metrics(), lambda incident: None)
        self.models = {
            kind: fake_model(*backends, kind=kind, incidents=incidents)[0]
            for kind, backends in self.backends.items()
        }
        self.gate, self.pipeline = Gate(None, self.models.get("moderation"), Metrics()), None
        self.moderate()
        self.store = Store(self._folder, clock=now, threaded=False)
        self.journal = journal.Journal(self.store, "main", self.history)
        self.air, self._first = _Air(self._started), True
        with (
            closing(self.store),
            patch.object(journal, "ogg_opus", lambda speech: b"sound"),
            patch.object(journal, "_decode", lambda audio: self.speech),
        ):
            past = await self.journal.resume()
            teller = Storyteller("main", self.settings, past.teller, blocks=self.gate.blocks)
            self.pipeline = Pipeline(
                "main", self.settings, self.models, self.gate, self.journal, past, teller, self.air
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

    async def archived(self):
        """The live segments that have aired and are in the store."""
        query = "SELECT count(*) FROM segments WHERE aired_at IS NOT NULL"
        return await self.store.read(lambda db: db.execute(query).fetchone()[0])

    def take_away(self, *kinds):
        for kind in kinds or self.backends:
            for backend in self.backends[kind]:
                backend.outage = UNREACHABLE

    def bring_back(self):
        for backend in itertools.chain(*self.backends.values()):
            backend.outage = None


# Each pattern troubles some backends for `seconds`, and then leaves them as they were.


async def _with_work(backends, seconds, fails, fault):
    """They pass their probe, and fail real work whenever `fails()`."""
    sound = [each.work for each in backends]

    def faulty(work):
        def run(worker, job):
            if fails():
                raise fault
            return work(worker, job)

        return run

    for backend in backends:
        backend.work = faulty(backend.work)
    await asyncio.sleep(seconds)
    for backend, work in zip(backends, sound, strict=True):
        backend.work = work


async def periodic(backends, seconds, chance):
    """As a balancer with a dead member does, to probes and work alike."""
    period = chance.randint(2, 4)
    calls = itertools.count()

    def flicker(call):
        async def run(worker, request):
            if worker.backend in backends and next(calls) % period == 0:
                await asyncio.sleep(0.1)
                raise BAD_GATEWAY
            return await call(worker, request)

        return run

    with patch.object(FakeWorker, "call", flicker(FakeWorker.call)):
        await asyncio.sleep(seconds)


async def bursty(backends, seconds, chance):
    end = now() + seconds
    while now() < end:
        for outage, longest_s in ((UNREACHABLE, 120), (None, 300)):
            for backend in backends:
                backend.outage = outage
            await asyncio.sleep(chance.uniform(longest_s / 5, longest_s))


async def slow(backends, seconds, chance):
    usual, factor = [each.job_s for each in backends], chance.uniform(3, 12)
    for backend in backends:
        backend.job_s *= factor
    await asyncio.sleep(seconds)
    for backend, job_s in zip(backends, usual, strict=True):
        backend.job_s = job_s


async def first_fails_its_work(backends, seconds, chance):
    await _with_work(backends[:1], seconds, lambda: True, NONSENSE)


async def often_fails_its_work(backends, seconds, chance):
    await _with_work(backends, seconds, lambda: chance.random() < 0.4, NONSENSE)


PATTERNS = (periodic, bursty, slow, first_fails_its_work, often_fails_its_work)
