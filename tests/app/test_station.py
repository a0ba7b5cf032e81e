"""The real station, store and playout in real time, over scripted workers."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing

import pytest

from daemon.api.commands import Dump, Transport
from daemon.app.station import Reporting, Station
from daemon.channel import channel as channel_module
from daemon.config.schema import Config
from daemon.models import roster
from daemon.store.database import FILE_NAME
from daemon.store.errors import Unavailable
from daemon.store.journal import Journal
from daemon.store.store import Store
from daemon.system.errors import UsageError
from daemon.system.tasks import crew
from rigs.simulated_channel import paint, write
from rigs.simulation import FakeBackend
from rigs.waiting import until
from stages.books import shelf
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.renderer import Renderer
from stages.segment import SAMPLE_RATE, Speech


class ScriptedLauncher:
    def __call__(self, load, listener):
        work = {"text": write, "image": paint, "speech": lambda *_: Speech(bytes(SAMPLE_RATE))}
        backend = FakeBackend(load.spec.backend, work[load.kind], 0.01, local=False)
        return backend.launch(load, listener)

    async def close(self):
        pass


@pytest.fixture(autouse=True)
def scripted_workers(monkeypatch):
    monkeypatch.setattr(roster, "LocalLauncher", ScriptedLauncher)
    monkeypatch.setattr(channel_module, "_READ_AGAIN_S", 0.1)


# On a busy machine, so short a buffer would run out, and reruns would hold the story back.
QUICK = {"buffer_s": 5, "reruns": False}


def config_of(**channels):
    channels = {name: {**QUICK, **each} for name, each in (channels or {"main": {}}).items()}
    return Config(channels=channels, moderation={"default_blocklist": False})


@asynccontextmanager
async def running(folder, config):
    with closing(Store(folder)) as store:
        async with crew() as tasks:
            station = Station(config, folder, store, Viewers(config.webrtc), tasks)
            await station.start()
            station.heard = []
            station.open(Reporting(segment=station.heard.append))
            yield station


async def hear(station, word="", channel="main"):
    """The next live segment that has the word."""
    count = len(station.heard)

    def heard():
        found = (each for each in station.heard[count:] if each.channel == channel)
        return next((each for each in found if word in each.text and not each.rerun), None)

    return await until(heard, f"{word!r} on {channel}")


def book(folder, name):
    path = folder / f"{name}.txt"
    path.write_text("\n\n".join(f"On day {n} the {name} crossed the river." for n in range(900)))
    return path


def days(reports, name):
    return [int(n) for r in reports if name in r.text for n in r.text.split() if n.isdecimal()]


def stored(folder, channel="main"):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        query = "SELECT seq, passage FROM segments WHERE channel GLOB ? AND aired_at > ''"
        return dict(db.execute(query, (channel,)))


async def test_a_playout_that_fails_restarts_alone(tmp_path, monkeypatch):
    audio, failures = Renderer.audio, []

    def audio_of_a_poisoned_segment(renderer, block):
        if any((s.segment.channel, s.segment.seq) == ("main", 2) for s in block.spans):
            failures.append(block)
            raise RuntimeError("scripted")
        return audio(renderer, block)

    monkeypatch.setattr(Renderer, "audio", audio_of_a_poisoned_segment)
    async with running(tmp_path, config_of(main={}, other={})) as station:
        await until(lambda: failures, "the failure")
        for channel in ("main", "other"):
            assert (await hear(station, channel=channel)).seq
        await until(lambda: station.recent("main")[-1].seq > 3, "later segments")
        assert len(failures) == 1 and station.alive()


async def test_a_pause_and_a_new_story_survive_a_restart(tmp_path):
    config = config_of(main={"detours": 40})
    async with running(tmp_path, config) as station:
        story = (await hear(station)).story
        for action in ("pause", "new_story"):
            await station.command("main", Transport(action=action), "test")
    async with running(tmp_path, config) as station:
        await asyncio.sleep(0.3)
        status = station.status()
        assert (status.channels["main"].paused, station.heard) == (True, [])
        assert status.state != "starting"
        await station.command("main", Transport(action="resume"), "test")
        await until(lambda: any(each.story > story for each in station.heard), "the new story")
        # The first story has more than 40 scenes, so it did not end by itself.
        assert len(stored(tmp_path)) < 30
    async with running(tmp_path, config) as station:
        assert not station.status().channels["main"].paused


async def test_each_book_keeps_its_place_and_no_story_number_is_used_twice(tmp_path):
    otter, heron = ({"read": book(tmp_path, name)} for name in ("otter", "heron"))
    heard = []
    async with running(tmp_path, config_of(main=otter)) as station:
        await hear(station, "otter")
        await station.apply(config_of(main={}))
        await hear(station, "Mira")
        heard += station.heard
    for settings, word in ((heron, "heron"), (otter, "otter")):
        async with running(tmp_path, config_of(main=settings)) as station:
            await hear(station, word)
            heard += station.heard
    live = [*{each.seq: each for each in heard if not each.rerun}.values()]
    assert "otter" in live[-1].text
    assert days(live, "otter") == list(range(len(days(live, "otter"))))
    assert [each.story for each in live] == sorted(each.story for each in live)


async def test_a_reload_reads_books_off_the_loop_and_is_applied_whole(tmp_path, monkeypatch):
    load, threads = shelf.load_book, set()

    def noting_load(path):
        threads.add(threading.current_thread())
        return load(path)

    monkeypatch.setattr(shelf, "load_book", noting_load)
    otter = {"read": book(tmp_path, "otter")}
    async with running(tmp_path, config_of(main={}, old={})) as station:
        before = station.config
        with pytest.raises(UsageError, match="gone"):
            await station.apply(config_of(main=otter, new={}, bad={"read": tmp_path / "gone"}))
        assert (station.config, set(station.status().channels)) == (before, {"main", "old"})

        await station.apply(config_of(main=otter, new=otter))
        assert set(station.status().channels) == {"main", "new"}
        await hear(station, "otter")
        otter["read"].write_text("The heron has changed the book. " * 200)
        await hear(station, "heron")
    assert threads and threading.main_thread() not in threads


async def test_a_reload_to_a_book_does_not_wait_for_the_text_model(tmp_path, monkeypatch):
    async with running(tmp_path, config_of(main={}, other={})) as station:
        await hear(station)
        waiting = []

        def hang(job, *arguments):
            waiting.append(job.slot)
            return asyncio.Event().wait()

        monkeypatch.setattr(station._roster.models["text"], "submit", hang)
        await until(lambda: "main" in waiting, "a turn that waits")
        await station.apply(config_of(main={"read": book(tmp_path, "otter")}, other={}))
        await hear(station, "otter")


@pytest.mark.parametrize("has_past", [True, False])
async def test_a_failed_first_read_overwrites_nothing_and_is_tried_again(
    tmp_path, monkeypatch, has_past
):
    before = {}
    if has_past:
        async with running(tmp_path, config_of()) as station:
            await until(lambda: len(station.heard) > 3, "a past")
        before = stored(tmp_path)

    async def fail(journal):
        raise Unavailable("scripted")

    with monkeypatch.context() as failing:
        failing.setattr(Journal, "resume", fail)
        async with running(tmp_path, config_of()) as station:
            await until(lambda: len(station.heard) > 1, "other stories")
            assert stored(tmp_path) == before
            assert "cannot be read" in station.status().warnings[0]
            failing.undo()
            await until(lambda: not station.status().warnings, "the stored place")
            await until(lambda: len(stored(tmp_path)) > len(before) + 3, "the story to go on")
    after = stored(tmp_path)
    assert before.items() <= after.items()
    assert sorted(after) == list(range(1, len(after) + 1))
    assert bool(stored(tmp_path, "main.interim-*")) == has_past


async def test_the_transcript_outlasts_a_restart_but_not_a_dump_or_the_blocklist(tmp_path):
    config = config_of(main={"read": book(tmp_path, "otter")})
    async with running(tmp_path, config) as station:
        await until(lambda: len(station.heard) > 2, "three segments")
        await station.command("main", Transport(action="pause"), "a test")
        await asyncio.sleep(0.2)
        before = station.recent("main")
        picture = await station.image("main", before[-1].seq)
    async with running(tmp_path, config) as station:
        assert station.recent("main") == before
        assert await station.image("main", before[-1].seq) == picture is not None
        station.open(Reporting("http://moved", station.heard.append))
        assert station.recent("main")[0].audio_url == "http://moved/main/media/1.ogg"
        await station.command("main", Transport(action="resume"), "a test")
        await until(lambda: len(station.heard) > 1, "two more")
        seqs = [each.seq for each in station.recent("main")]
        assert seqs == [*range(1, len(seqs) + 1)] and station.heard[0].seq == before[-1].seq
        await station.command("main", Transport(action="pause"), "a test")

    stricter = Config(channels=config.channels, moderation={"blocklist": ["otter"]})
    async with running(tmp_path, stricter) as station:
        assert station.recent("main") == []
    async with running(tmp_path, config) as station:
        assert station.recent("main")
        await station.command("main", Dump(story=before[0].story), "a test")
        assert station.recent("main") == []
    async with running(tmp_path, config) as station:
        assert station.recent("main") == []
