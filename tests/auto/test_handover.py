"""The large writer comes and goes, in simulated time. The roster, healer and teller are real."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from daemon.channel.gate import Gate
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.healing.incidents import Incidents
from daemon.models import roster
from daemon.models.auto import promotion
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from rigs.simulation import PROCESS, TunableBackend, now, simulated
from stages.chunking.grouping import speech_seconds
from stages.faults import Cause, Fault
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from tests.auto.rig import LARGE, SMALL, config, pretend, speed
from tests.story.writer import PREMISE, usual

HOUR = 3600
PROBATION_S = 300
AWAY = Fault("model_missing", "the hub cannot be reached", Cause.UNAVAILABLE)


class Studio:
    """Stands in for the launcher. Its one channel writes ahead of a clock, as the flow does."""

    def __init__(self, monkeypatch, tokens_per_s=12, gigabytes=16, prepared=False):
        self.true_speeds = {SMALL: speed(33), LARGE: speed(tokens_per_s)}
        self.kept = pretend(monkeypatch, 2, gigabytes, dict(self.true_speeds) if prepared else {})
        self.backends = {
            name: TunableBackend(name, lambda worker, job: usual(job)) for name in (SMALL, LARGE)
        }
        self.small, self.large = self.backends.values()
        self.small.verdict = self.large.verdict = prepared or None
        self.timings, self.passages, self.said = [], [], set()
        self.written_until = self.dry_s = 0.0
        monkeypatch.setattr(roster, "LocalLauncher", lambda: self)
        monkeypatch.setattr("daemon.models.auto.preparing.free_memory", lambda: gigabytes * 1e9)
        self.disk_bytes = 1e11
        monkeypatch.setattr("daemon.models.auto.preparing.free_disk", lambda: self.disk_bytes)

    async def __call__(self, load, listener):
        name = load.spec.model
        if self.backends[name].outage:
            raise self.backends[name].outage
        worker = await self.backends[name].launch(load, listener)
        if load.measure:
            self.timings.append(name)
            self.kept[name] = self.true_speeds[name]
            worker.abilities = replace(worker.abilities, speed=self.kept[name])
        return worker

    async def close(self):
        pass

    def reload(self, *settings, **options):
        self.config = config(f"channels.c0.premise={PREMISE}", *settings, **options)
        self.roster.start_wanted(self.config, ("image", "speech"), self.story_in_hand)
        self.model = self.roster.models["text"]

    @asynccontextmanager
    async def running(self, *settings, on_air=True, story_in_hand=False, writing=True):
        self.incidents = Incidents(Metrics(), lambda incident: None)
        self.story_in_hand = story_in_hand
        async with crew() as tasks:
            self.roster = roster.Roster(tasks, self.incidents, on_air)
            self.reload(*settings)
            if writing:
                tasks.start("write", self._write())
            yield self.model
        assert not self.small.alive + self.large.alive

    @property
    def buffer_s(self):
        return max(self.written_until - now(), 0)

    async def _write(self):
        channel, models = self.config.channels["c0"], self.roster.models
        gate = Gate(Blocklist(ModerationSettings(default_blocklist=False)), None, Metrics())
        producer = Producer(models, gate, channel, lambda: self.buffer_s)
        teller = make_teller("c0", channel, gate, models=models, seed=1)
        while True:
            await asyncio.sleep(self.buffer_s - channel.buffer_s - producer.lead_s)
            for passage in await producer.write(teller):
                self.dry_s += max(now() - self.written_until, 0) * bool(self.passages)
                self.written_until = now() + self.buffer_s + 4 * speech_seconds(passage.text)
                told_by = json.loads(teller.save())["kind"]
                self.passages.append((passage.story, self.model.spec.model, told_by))
            self.said.add((self.model.status().state, self.model.choice))

    async def until(self, name, within_s):
        async with asyncio.timeout(within_s):
            while (self.model.spec.model, self.model.status().state) != (name, "healthy"):  # noqa: ASYNC110
                await asyncio.sleep(5)


@simulated
async def test_a_first_start_speaks_on_the_small_writer_and_changes_between_stories(monkeypatch):
    studio = Studio(monkeypatch)
    async with studio.running() as model:
        await asyncio.sleep(15)
        assert studio.passages[0] == (1, SMALL, "storyteller")
        await studio.until(LARGE, HOUR)
        assert studio.buffer_s > 60
        await asyncio.sleep(120)
        assert model.lead_s
        await asyncio.sleep(480)
        assert not model.lead_s
        assert (studio.small.alive, len(studio.large.alive)) == ([], 1)
        assert "writer-1.7B fits: it writes 12.0 tokens/s" in model.status().choice
    ways = set(studio.passages)
    assert len(ways) == len({story for story, *_ in ways})
    assert {way[1:] for way in ways} == {(SMALL, "storyteller"), (LARGE, "planner")}
    assert (studio.timings, studio.dry_s, studio.incidents.all()) == ([SMALL, LARGE], 0, [])
    assert {state for state, _ in studio.said} == {"healthy"}
    assert any(words.endswith("timed: converting") for _, words in studio.said)


@pytest.mark.parametrize(
    ("tokens_per_s", "story_in_hand", "first"),
    [(12, True, LARGE), (60, False, LARGE), (10, False, SMALL)],
)
@simulated
async def test_a_later_start_uses_the_large_one_if_it_speaks_in_time(
    monkeypatch, tokens_per_s, story_in_hand, first
):
    studio = Studio(monkeypatch, tokens_per_s, prepared=True)
    async with studio.running(story_in_hand=story_in_hand):
        await asyncio.sleep(30)
        assert studio.passages[0][1] == first
        await studio.until(LARGE, 900)
    assert (studio.timings, len(studio.small.launches)) == ([], first == SMALL)


@simulated
async def test_with_no_story_ending_the_wait_has_an_end(monkeypatch):
    studio = Studio(monkeypatch, 10, prepared=True)
    async with studio.running(writing=False) as model:
        await asyncio.sleep(600)
        assert model.spec.model == SMALL and "at a story's end" in model.choice
        await studio.until(LARGE, HOUR)


@simulated
async def test_a_writer_that_is_timed_too_slow_is_timed_again_after_a_week(monkeypatch):
    studio = Studio(monkeypatch, 4)
    async with studio.running(writing=False) as model:
        await asyncio.sleep(7 * 24 * HOUR)
        assert model.spec.model == SMALL and "writes 4.0 tokens/s here" in model.choice
        studio.true_speeds[LARGE] = speed(12)
        await studio.until(LARGE, HOUR)
    assert studio.timings == [SMALL, LARGE, LARGE]


@pytest.mark.parametrize(("gigabytes", "small_speed"), [(6, 33), (16, 8)])
@simulated
async def test_a_small_machine_never_fetches_the_large_one(monkeypatch, gigabytes, small_speed):
    studio = Studio(monkeypatch, gigabytes=gigabytes)
    studio.true_speeds[SMALL] = speed(small_speed)
    async with studio.running(writing=False) as model:
        await asyncio.sleep(30 * 24 * HOUR)
        assert model.choice.startswith("writer-360M writes, because")
    assert (studio.large.launches, studio.large.conversions) == ([], 0)


@pytest.mark.parametrize(
    ("outage", "disk_bytes", "words"),
    [(AWAY, 1e11, "the hub cannot be reached"), (None, 4e9, "and there is 4.0 GB")],
)
@simulated
async def test_a_download_that_fails_costs_nothing_and_is_tried_again(
    monkeypatch, outage, disk_bytes, words
):
    studio = Studio(monkeypatch)
    studio.large.outage, studio.disk_bytes = outage, disk_bytes
    async with studio.running(writing=False) as model:
        await asyncio.sleep(2 * HOUR)
        assert model.status().state == "healthy"
        assert model.choice.endswith(f"{words}. The next try is in 2 h")
        assert studio.large.conversions == 0
        studio.large.outage, studio.disk_bytes = None, 1e11
        await studio.until(LARGE, 2 * HOUR)


@simulated
async def test_one_that_is_too_slow_on_air_gives_way_and_gets_another_chance(monkeypatch):
    monkeypatch.setattr(promotion, "HOUR_S", PROBATION_S)
    studio = Studio(monkeypatch, prepared=True)
    async with studio.running(story_in_hand=True) as model:
        await asyncio.sleep(600)
        studio.large.job_s = 40
        await studio.until(SMALL, 600)
        assert "too slow on air" in model.choice and studio.dry_s < 60
        assert [(each.fault, each.remedy) for each in studio.incidents.all()] == [
            ("too_slow", "next_backend")
        ]
        studio.large.job_s = 1
        studio.reload()
        await asyncio.sleep(PROBATION_S / 2)
        assert model.spec.model == SMALL and not studio.large.alive
        await studio.until(LARGE, HOUR)


@simulated
async def test_a_long_repair_is_not_taken_for_slowness(monkeypatch):
    studio = Studio(monkeypatch, prepared=True)
    async with studio.running(story_in_hand=True) as model:
        await asyncio.sleep(300)
        launch = studio.large.launch

        async def slowly(load, listener):
            await asyncio.sleep(200)
            return await launch(load, listener)

        studio.large.launch = slowly
        studio.large.worker.die()
        await asyncio.sleep(600)
        assert studio.dry_s > 60 and (model.spec.model, studio.small.launches) == (LARGE, [])


@pytest.mark.parametrize("damage", ["numeric", "dropped"])
@simulated
async def test_the_small_one_stands_in_and_the_large_one_never_airs_plain(monkeypatch, damage):
    monkeypatch.setattr(promotion, "HOUR_S", PROBATION_S)
    studio = Studio(monkeypatch, prepared=True)
    async with studio.running(story_in_hand=True) as model:
        await asyncio.sleep(300)
        if damage == "numeric":
            studio.large.worker.damage(PROCESS, Fault("nan", "scripted", Cause.NUMERIC))
        else:
            studio.large.verdict = None
            del studio.kept[LARGE]
            studio.large.worker.die()
        await studio.until(SMALL, 120)
        assert "writer-1.7B has failed" in model.choice and not studio.large.alive
        await studio.until(LARGE, 2 * HOUR)
        assert (model.status().runtime, studio.dry_s) == ("tuned", 0)


@simulated
async def test_a_reload_chooses_again(monkeypatch):
    studio = Studio(monkeypatch, prepared=True)
    async with studio.running(story_in_hand=True) as model:
        await asyncio.sleep(60)
        studio.reload(channels=3)
        await studio.until(SMALL, 30)
        assert "3 channels would need" in model.choice
        studio.reload()
        await asyncio.sleep(15)
        assert studio.large.alive and model.spec.model == SMALL
        studio.reload(f"models.text.0.model={SMALL}")
        await asyncio.sleep(900)
        assert (model.spec.model, model.choice, studio.large.alive) == (SMALL, "", [])


@pytest.mark.parametrize(
    ("gigabytes", "outage", "writer"), [(16, None, LARGE), (6, None, SMALL), (16, AWAY, SMALL)]
)
@simulated
async def test_off_air_the_best_that_fits_writes_from_the_first_word(
    monkeypatch, gigabytes, outage, writer
):
    studio = Studio(monkeypatch, 1, gigabytes)
    studio.large.outage, studio.large.job_s = outage, 30
    async with studio.running(on_air=False):
        await asyncio.sleep(800)
    teller = "planner" if writer == LARGE else "storyteller"
    assert {way[1:] for way in studio.passages} == {(writer, teller)}
    assert studio.large.conversions == (writer == LARGE)


@simulated
async def test_a_writer_that_only_just_fits_keeps_a_deeper_buffer(monkeypatch):
    studio = Studio(monkeypatch, tokens_per_s=8, prepared=True)
    async with studio.running():
        await studio.until(LARGE, HOUR)
        await asyncio.sleep(900)
        assert studio.buffer_s > 90
