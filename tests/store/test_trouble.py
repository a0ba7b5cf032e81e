"""The real store on real locks and files, in simulated time."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.config.sections.history import HistorySettings
from daemon.store import tables
from daemon.store.database import FILE_NAME, Database, move_store
from daemon.store.errors import StoreError
from daemon.store.journal import Journal
from daemon.store.lock import claim, is_claimed
from daemon.store.metrics import StoreMetrics
from daemon.store.store import Store
from daemon.store.writes import Worth, Write, WriteQueue
from rigs.simulation import now, simulated
from tests.store.test_store import make, opened


@contextmanager
def driven(folder, **options):
    with closing(Store(folder, clock=now, threaded=False, **options)) as store:
        yield store, Journal(store, "main", HistorySettings())


@contextmanager
def locked(folder, against_readers=False):
    with closing(sqlite3.connect(folder / FILE_NAME)) as other:
        if against_readers:
            other.execute("PRAGMA locking_mode = EXCLUSIVE")
        other.execute("BEGIN IMMEDIATE")
        yield


async def air(journal, seqs, jpeg=b"jpeg"):
    for seq in seqs:
        await make(journal, seq, aired=True, jpeg=jpeg)


async def later(store):
    await asyncio.sleep(11)
    store.work_off()


def stored(folder, table="segments WHERE aired_at IS NOT NULL AND", channel="main"):
    table += "" if " " in table else " WHERE"
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        return [n for (n,) in db.execute(f"SELECT seq FROM {table} channel = ?", (channel,))]


@simulated
async def test_writes_outlast_a_lock_in_order_and_reads_pass_them(tmp_path):
    with driven(tmp_path) as (store, journal):
        await air(journal, [1])
        with locked(tmp_path):
            await air(journal, range(2, 6))
            await later(store)
            (warning,) = store.warnings
            assert "locked" in warning and "space" not in warning
            assert await journal.image(1) == b"jpeg\1"
            assert await store.read(lambda db: tables.teller(db, "main")) == '{"at": 1}'
            with pytest.raises(StoreError, match="still waiting"):
                await journal.resume()
        await later(store)
        assert (store.warnings, (await journal.resume()).teller) == ([], '{"at": 5}')
    assert stored(tmp_path) == stored(tmp_path, "audio") == [1, 2, 3, 4, 5]


@simulated
async def test_past_the_bound_media_go_first_and_each_loss_is_reported(tmp_path, caplog):
    with driven(tmp_path, writes=WriteQueue(max_writes=10)) as (store, journal):
        with locked(tmp_path):
            await air(journal, range(1, 9))
            assert (store.lost.segments, store.lost.media) == (0, 16)
            await air(journal, range(9, 14))
        await later(store)
        assert (stored(tmp_path), store.lost.segments) == (list(range(4, 14)), 3)
        (warning,) = store.warnings
        assert "3 aired segments" in warning and "were lost" in caplog.text
        samples = {s.name: s.value for each in StoreMetrics(store).collect() for s in each.samples}
        assert samples["storycast_store_lost_segments_total"] == 3


@simulated
async def test_speech_that_has_to_wait_is_compressed(tmp_path):
    with driven(tmp_path, writes=WriteQueue(max_bytes=60_000)) as (store, journal):
        with locked(tmp_path):
            await air(journal, range(1, 9))  # As raw sound, three would not fit.
        await later(store)
    assert stored(tmp_path, "audio") == list(range(1, 9))


@given(st.lists(st.tuples(st.sampled_from(Worth), st.integers(0, 60))))
def test_the_queue_keeps_its_bounds_and_its_order(given):
    queue, dropped, kept = WriteQueue(5, 100), [], []
    for turn, (worth, size) in enumerate(given):
        dropped += queue.add(Write(print, worth, size, turn=turn))
        assert len(queue) <= 5 and queue.size <= 100
    while write := queue.first():
        kept.append(queue.take(write).turn)
    assert kept == sorted({*range(len(given))} - {write.turn for write in dropped})
    assert queue.size == 0


@simulated
async def test_what_still_waits_at_the_end_is_reported(tmp_path, caplog):
    Store(tmp_path).close()
    with locked(tmp_path), driven(tmp_path) as (store, journal):
        await air(journal, [1, 2])
    assert store.lost.segments == 2 and "2 aired segments" in caplog.text


@simulated
async def test_a_store_that_cannot_be_read_is_not_taken_for_empty(tmp_path):
    with driven(tmp_path) as (store, journal):
        await air(journal, [1, 2])
    with locked(tmp_path, against_readers=True):
        store = Store(tmp_path, clock=now, threaded=False)
        journal = Journal(store, "main", HistorySettings())
        with pytest.raises(StoreError, match="locked"):
            await journal.resume()
        for _ in range(7):
            await air(journal.interim(), [1], jpeg=b"other")
    with closing(store):
        await later(store)
        assert (await journal.resume()).teller == '{"at": 2}'
        assert await journal.image(1) == b"jpeg\1"
        main, *interims = await store.read(tables.channels)
    assert main == "main" and [stored(tmp_path, channel=each) for each in interims] == [[1]] * 5


@pytest.mark.parametrize("harm", ["folder", "file", "replaced"])
@simulated
async def test_a_store_that_vanishes_is_reported_and_made_again(tmp_path, harm):
    folder = tmp_path / "state"
    with claim(folder) as reclaim, driven(folder, reclaim=reclaim) as (store, journal):
        await air(journal, [1, 2])
        shutil.rmtree(folder) if harm == "folder" else (folder / FILE_NAME).unlink()
        if harm == "replaced":
            (folder / FILE_NAME).write_text("somebody's file")
        await later(store)
        assert "deleted or moved" in store.warnings[0] and is_claimed(folder)
        await air(journal, [3])
    assert stored(folder) == [1, 2, 3]
    if harm == "replaced":
        assert (folder / f"{FILE_NAME}.found-1").read_text() == "somebody's file"


@simulated
async def test_a_store_that_is_moved_in_while_on_air_is_set_aside_unharmed(tmp_path):
    with driven(tmp_path / "other") as (store, journal):
        await air(journal, [7, 8, 9])
    with driven(tmp_path) as (store, journal):
        await air(journal, [1, 2])
        (tmp_path / "other" / FILE_NAME).replace(tmp_path / FILE_NAME)
        await later(store)
    move_store(tmp_path / f"{FILE_NAME}.found-1", tmp_path / "other" / FILE_NAME)
    assert (stored(tmp_path), stored(tmp_path / "other")) == ([1, 2], [7, 8, 9])


@simulated
async def test_a_new_folder_of_another_daemon_is_left_alone(tmp_path):
    folder = tmp_path / "state"
    with claim(folder) as reclaim, driven(folder, reclaim=reclaim) as (store, journal):
        shutil.rmtree(folder)
        with claim(folder):
            await air(journal, [1])
            assert "another storycast" in store.warnings[0] and not list(folder.iterdir())


@simulated
async def test_a_wrong_statement_costs_only_its_own_work(tmp_path):
    def wrong(db):
        return db.execute("SELECT * FROM nowhere")

    with driven(tmp_path) as (store, journal):
        await air(journal, [1])
        assert await store.ask(wrong) is None
        with pytest.raises(StoreError, match="nowhere"):
            await store.read(wrong)
        await air(journal, [2])
    with closing(Database(tmp_path)) as database:
        assert (database.run(wrong), database.run(lambda db: 7)) == (None, 7)
    assert stored(tmp_path) == [1, 2] and not list(tmp_path.glob("*damaged*"))


async def test_a_disk_that_hangs_holds_up_no_writer_and_fails_a_read(tmp_path):
    hang = threading.Event()
    with opened(tmp_path) as (store, journal):
        store.post(lambda db: hang.wait(60))
        writing = asyncio.create_task(air(journal, [1]))
        for _ in range(5):
            await asyncio.sleep(0)
        assert writing.done()
        with pytest.raises(StoreError, match="in time"):
            await store.read(tables.version, 0.01)
        hang.set()
    assert stored(tmp_path) == [1]
