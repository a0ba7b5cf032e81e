"""Kokoro comes and goes, in simulated time. The roster, healer and producer are real."""

import asyncio
import itertools
from contextlib import asynccontextmanager

import pytest

from daemon.channel.producer import Producer
from daemon.config.load import load_config
from daemon.healing.incidents import Incidents
from daemon.models import roster
from daemon.models.auto import voice
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from rigs.network import ROOT
from rigs.simulation import PROCESS, UNREACHABLE, FakeBackend, now, simulated
from stages.segment import Line, Passage, Speech, Word
from tests.auto.rig import config, pretend

HOUR = 3600
SEGMENT_S = 10
SEGMENTS_IN_A_STORY = 30


@pytest.fixture(autouse=True)
def wanted(monkeypatch):
    monkeypatch.delenv(voice.VARIABLE)


@pytest.mark.parametrize(
    ("cores", "gigabytes", "settings", "why"),
    [
        (4, 16, (), "Kokoro speaks"),
        (4, 16, ("channels.c0.voice=bf_emma", "models.image=[{backend: sketch}]"), "Kokoro speaks"),
        (4, 16, ("channels.c0.shows={late: {}}",), "Kokoro speaks"),
        (2, 16, (), "needs 0.7 cores"),
        (4, 3, (), "needs 1.6 GB"),
        (4, 16, ("channels.c1={}",), "needs 1.4 cores"),
        (4, 16, ("channels.c0.language=de",), "more languages"),
        (4, 16, ("channels.c0.voice=en_GB-cori-high",), "names voices"),
        (4, 16, ("models.speech=[{backend: piper, model: en_US-ljspeech-medium}]",), ""),
        (4, 16, ("models.speech.0.threads=1",), ""),
    ],
)
def test_kokoro_is_chosen_only_with_room_and_no_other_wish(
    monkeypatch, cores, gigabytes, settings, why
):
    pretend(monkeypatch, cores, gigabytes)
    choice = voice.voice_choice(config(*settings))
    assert why in choice.why and bool(why) == bool(choice.why)
    assert bool(choice.kokoro) == (why == "Kokoro speaks")


def test_the_starter_config_leaves_the_choice_open(monkeypatch):
    pretend(monkeypatch, 8)
    assert voice.voice_choice(load_config(ROOT / "configs/default.yaml")).kokoro


class Booth:
    """Stands in for the launcher. Its one channel speaks ahead of a clock, as the flow does."""

    def __init__(self, monkeypatch, downloaded=False):
        pretend(monkeypatch, 4)
        self.piper, self.kokoro = (
            FakeBackend(name, lambda worker, job, name=name: Speech(b"", (Word(name, 0, 0),)))
            for name in ("piper", "kokoro")
        )
        self.stories = []
        self.incidents = []
        monkeypatch.setattr(roster, "LocalLauncher", lambda: self)
        monkeypatch.setattr(voice, "is_downloaded", lambda model: downloaded)

    async def __call__(self, load, listener):
        return await getattr(self, load.spec.backend).launch(load, listener)

    async def close(self):
        pass

    def reload(self, *settings):
        self.roster.start_wanted(config(*settings), ("text", "image", "rating"))

    @asynccontextmanager
    async def running(self, on_air=True):
        async with crew() as tasks:
            self.roster = roster.Roster(tasks, Incidents(Metrics(), self.incidents.append), on_air)
            self.reload()
            tasks.start("speak", self._speak())
            yield self.roster.models["speech"]
        assert not self.piper.alive + self.kokoro.alive

    async def _speak(self):
        until = 0.0
        persona = config().channels["c0"]
        producer = Producer(self.roster.models, None, persona, lambda: max(until - now(), 0))
        for number in itertools.count():
            await asyncio.sleep(until - now() - persona.buffer_s)
            opens = number % SEGMENTS_IN_A_STORY == 0
            speech = await producer.speak(Passage("Hi.", (Line("Hi."),), opens_story=opens))
            until = max(until, now()) + SEGMENT_S
            self.stories += [[]] * opens
            if speech.words[0].text not in self.stories[-1][-1:]:
                self.stories[-1].append(speech.words[0].text)

    def heard(self):
        """The voices of each story, less the stories that sound like the one before."""
        return [" ".join(voices) for voices, _ in itertools.groupby(self.stories)]


@simulated
async def test_the_voice_changes_only_between_stories_unless_it_has_failed(monkeypatch):
    booth = Booth(monkeypatch)
    async with booth.running() as model:
        await asyncio.sleep(1000)
        assert booth.heard() == ["piper", "kokoro"]
        booth.kokoro.outage = UNREACHABLE
        booth.kokoro.alive[0].damage(PROCESS)
        await asyncio.sleep(60)
        booth.kokoro.outage = None
        await asyncio.sleep(HOUR / 2)
        assert "next try is in 1 h" in model.choice
        await asyncio.sleep(HOUR)
        assert booth.heard() == ["piper", "kokoro", "kokoro piper", "piper", "kokoro"]


@simulated
async def test_a_kokoro_that_cannot_be_had_costs_nothing_on_air(monkeypatch):
    booth = Booth(monkeypatch)
    booth.kokoro.outage = UNREACHABLE
    async with booth.running() as model:
        await asyncio.sleep(4 * HOUR)
        assert (booth.heard(), booth.incidents, model.status().state) == (["piper"], [], "healthy")
        assert "next try is in 4 h" in model.choice


@simulated
async def test_a_kokoro_that_is_too_slow_gives_way(monkeypatch):
    booth = Booth(monkeypatch, downloaded=True)
    booth.kokoro.job_s = 1.2 * SEGMENT_S
    async with booth.running() as model:
        await asyncio.sleep(HOUR / 2)
        assert booth.heard() == ["kokoro piper", "piper"]
        assert "without rest" in model.choice and booth.incidents


@simulated
async def test_a_reload_keeps_kokoro_until_the_config_names_another(monkeypatch):
    booth = Booth(monkeypatch, downloaded=True)
    async with booth.running() as model:
        await asyncio.sleep(100)
        booth.reload("channels.c0.speed=0.9")
        await asyncio.sleep(400)
        assert booth.heard() == ["kokoro"]
        booth.reload("models.speech=[{backend: piper}]")
        await asyncio.sleep(HOUR)
        assert (booth.heard()[-1], model.choice) == ("piper", "")


@simulated
async def test_off_air_one_voice_speaks_throughout(monkeypatch):
    booth = Booth(monkeypatch)
    async with booth.running(on_air=False):
        await asyncio.sleep(HOUR)
        assert booth.heard() == ["piper"] and not booth.kokoro.launches
