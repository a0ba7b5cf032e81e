import logging
import resource
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import numpy as np
import pytest

from daemon.api.status import Incident
from daemon.config.sections.history import HistorySettings
from daemon.store import tables
from daemon.store.database import FILE_NAME
from daemon.store.journal import Journal
from daemon.store.lock import claim
from daemon.store.records import Item
from daemon.store.store import Store
from daemon.system.errors import Failure
from rigs.waiting import until
from stages.segment import SAMPLE_RATE, Line, Passage, Picture, Segment, Speech, Word

TONE = (np.sin(np.arange(SAMPLE_RATE // 4) * 0.05) * 8000).astype("<i2")
SPEECH = Speech(TONE.tobytes(), (Word("Søren", 0.0, 0.2),))


def passage(seq):
    text = f"Søren's 🦉 no. {seq}'); DROP TABLE segments; --"
    return Passage(text, (Line(text, "john"),), "a wood", 1 + seq // 10, "Owls", seq == 1)


@contextmanager
def opened(folder, **history):
    with closing(Store(folder)) as store:
        yield store, Journal(store, "main", HistorySettings(**history))


async def make(journal, seq, voiced=True, aired=False, jpeg=b"jpeg"):
    await journal.wrote(f'{{"at": {seq}}}', [Item(seq, passage(seq))])
    segment = Segment("main", seq, passage(seq), SPEECH)
    if voiced:
        journal.voiced(segment)
        journal.painted(seq, Picture(jpeg + bytes([seq]), "sketch"))
    if aired:
        journal.aired(segment, "2030-01-01T00:00:00+00:00")


async def test_it_resumes_from_the_segment_that_was_playing(tmp_path):
    with opened(tmp_path) as (store, journal):
        for seq in range(1, 6):
            await make(journal, seq, voiced=seq < 5, aired=seq < 4)
        await store.ask(tables.version, 60)
    with opened(tmp_path) as (store, journal):
        resumed = await journal.resume()
        assert (await Journal(store, "other", HistorySettings()).resume()).items == ()
    assert resumed.teller == '{"at": 5}'
    assert [(item.seq, item.passage) for item in resumed.items] == [
        (seq, passage(seq)) for seq in (3, 4, 5)
    ]
    playing, _, unvoiced = resumed.items
    assert playing.picture == Picture(b"jpeg\3", "sketch")
    assert (playing.speech.samples, playing.speech.words) == (SPEECH.samples, SPEECH.words)
    assert np.corrcoef(np.frombuffer(playing.speech.pcm, "<i2"), TONE)[0, 1] > 0.95
    assert (unvoiced.speech, unvoiced.wants_picture) == (None, True)


async def test_retention_is_bounded_and_spares_what_has_not_aired(tmp_path):
    with opened(tmp_path, text=12, pictures=5, audio=2) as (store, journal):
        for seq in range(1, 33):
            await make(journal, seq, aired=seq <= 30)
        for number in range(20):
            incident = Incident(str(number), "", "text", "a", "nan", "", "", "clone")
            store.post(lambda db, incident=incident: tables.put_incident(db, incident, 3))
        assert [each.id for each in await store.ask(tables.incidents, 60)] == ["17", "18", "19"]
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        kept = [
            db.execute(f"SELECT min(seq), max(seq) FROM {table}").fetchone()
            for table in ("segments", "pictures", "audio")
        ]
    assert kept == [(19, 32), (26, 32), (29, 32)]


@pytest.mark.parametrize("where", [slice(0, 100), slice(8192, 40_000)], ids=["header", "middle"])
async def test_a_damaged_file_is_set_aside_and_never_overwritten(tmp_path, where):
    damaged = []
    for _ in range(2):
        with opened(tmp_path) as (store, journal):
            await make(journal, 1)
            await store.ask(tables.version, 60)
        data = bytearray((tmp_path / FILE_NAME).read_bytes())
        data[where] = b"\xff" * len(data[where])
        (tmp_path / FILE_NAME).write_bytes(data)
        damaged.append(bytes(data))
        with opened(tmp_path) as (store, journal):
            assert "set aside" in store.warnings[0]
            assert (await journal.resume()).items == ()
    assert [(tmp_path / f"{FILE_NAME}.damaged-{n}").read_bytes() for n in (1, 2)] == damaged


async def test_a_record_that_cannot_be_read_costs_only_itself(tmp_path):
    with opened(tmp_path) as (store, journal):
        for seq in (11, 12, 13):
            await make(journal, seq)
        for name, kind in (("a", "text"), ("b", "smell")):
            incident = Incident(name, "", kind, "a", "nan", "", "", "clone")
            store.post(lambda db, incident=incident: tables.put_incident(db, incident, 9))
        for harm in (
            "UPDATE segments SET passage = CAST(x'7bff' AS TEXT) WHERE seq = 13",
            "UPDATE audio SET words = '7' WHERE seq = 12",
            "UPDATE channels SET teller = '{'",
        ):
            store.post(lambda db, harm=harm: db.execute(harm))
        resumed = await journal.resume()
        assert [(item.seq, bool(item.speech)) for item in resumed.items] == [
            (11, True),
            (12, False),
        ]
        assert (resumed.next_seq, resumed.teller) == (14, '{"story": 2}')
        assert [each.id for each in await store.read(tables.incidents, 60)] == ["a"]
        assert store.warnings == []


@contextmanager
def no_room():
    """No file can grow, pytest's own included, so its logs are switched off meanwhile."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    logging.disable()
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        logging.disable(logging.NOTSET)


async def test_a_disk_that_takes_no_more_is_reported_until_it_does(tmp_path):
    with opened(tmp_path) as (store, journal):
        await make(journal, 1)
        await store.ask(tables.version, 60)
    with ExitStack() as stack:
        with no_room():
            store, journal = stack.enter_context(opened(tmp_path))
            resumed = await journal.resume()
            await make(journal, 2)
            await store.settled(60)
            assert str(tmp_path) in store.warnings[0]
        assert [item.seq for item in resumed.items] == [1]
        await make(journal, 3)
        await until(lambda: not store.waiting and not store.warnings, "the retry")
        assert [item.seq for item in (await journal.resume()).items] == [1, 2, 3]
        assert store.warnings == []
    assert not list(tmp_path.glob("*damaged*"))


def test_a_file_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(Failure, match="format 99"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_folder_has_one_daemon_at_a_time(tmp_path):
    with claim(tmp_path), pytest.raises(Failure, match="already running"), claim(tmp_path):
        pass
    with claim(tmp_path / "new" / "folder"):
        assert (tmp_path / "new" / "folder").is_dir()
