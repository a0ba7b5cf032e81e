"""A channel's real flow, studio, gate, healer and schedule, over scripted workers."""

import asyncio
import json
from collections import deque

from daemon.channel.backlog import Backlog
from daemon.channel.flow import Flow
from daemon.channel.gate import Gate
from daemon.channel.producer import Producer
from daemon.healing.incidents import Incidents
from daemon.observe.metrics import Metrics
from rigs.simulation import FakeBackend, fake_model, now
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.playout.schedule import Schedule
from stages.segment import SAMPLE_RATE, Line, Passage, Picture, Speech
from stages.story.persona import Persona
from stages.story.protocol import Draft
from stages.text.protocol import TextJob

FILLER = " of the long tale is told here" * 5


class CountingTeller:
    """Its story is the numbers in order, so a part that is lost or doubled shows."""

    def __init__(self):
        self.told = 0

    def next_job(self):
        return TextJob("slot", "", str(self.told + 1))

    def read(self, reply):
        return Draft(tuple(reply.split("|")))

    def commit(self, draft, allowed):
        self.told += allowed
        return [Passage(text, (Line(text),)) for text in draft.sentences[:allowed]]

    def give_up(self):
        pass

    def save(self):
        return json.dumps(self.told)


class NoRecord:
    async def wrote(self, teller, items):
        await asyncio.sleep(0)

    def voiced(self, segment):
        pass

    def painted(self, seq, picture):
        pass


def count_on(worker, job):
    return "|".join(f"{int(job.request) + step}{FILLER}." for step in range(3))


class Rig:
    def __init__(self, segment_s=11, paint_s=3, blocklist=(), classifier=None):
        speech = Speech(bytes(2 * segment_s * SAMPLE_RATE))

        def paint(worker, job):
            return Picture(job.scene.encode(), worker.load.spec.backend)

        self.backends = {
            "text": [FakeBackend(name, count_on, 6) for name in ("text", "text2")],
            "image": [FakeBackend(name, paint, paint_s) for name in ("image", "image2")],
            "speech": [FakeBackend(name, lambda *_: speech, 1) for name in ("speech", "speech2")],
        }
        if classifier:
            self.backends["moderation"] = [classifier]
        self.incidents = Incidents(Metrics(), lambda incident: None)
        self.models = {
            kind: fake_model(*backends, kind=kind, incidents=self.incidents)[0]
            for kind, backends in self.backends.items()
        }
        words = Blocklist(ModerationSettings(blocklist=blocklist, default_blocklist=False))
        self.gate = Gate(words, self.models.get("moderation"), Metrics())
        self.schedule, self.backlog = Schedule(), Backlog()
        studio = Producer(self.models, self.gate, Persona(), lambda: self.schedule.buffer_s)
        self.flow = Flow(
            "main", CountingTeller(), studio, self.schedule, NoRecord(), self.backlog, 45
        )
        self.aired = deque(maxlen=1000)
        self.count = 0

    def start(self, tasks):
        for kind, model in self.models.items():
            tasks.start(kind, model.run())
        tasks.start("flow", self.flow.run())

    async def play(self, seconds, step_s=1):
        for _ in range(seconds // step_s):
            await asyncio.sleep(step_s)
            self.flow.governor.observe(now(), self.schedule.buffer_s, 45)
            for aired in self.schedule.advance(step_s * SAMPLE_RATE):
                self.count += 1
                assert aired.segment.seq == self.count
                assert aired.segment.passage.text == f"{self.count}{FILLER}."
                self.aired.append(aired)
                self.flow.on_air(aired.segment.seq)
