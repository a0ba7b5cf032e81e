import os
from contextlib import closing

import pytest

from daemon.store import rejected as limits
from daemon.store.rejected import RejectedOutputs
from daemon.store.store import Store
from stages.faults import Rejected


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


def settle(store):
    store.post(lambda db: None).result(60)


def name(number):
    return f"{number:012x}"


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 3), ("MAX_TOTAL_BYTES", 399)])
async def test_the_newest_outlast_a_restart_within_the_bounds(
    store, tmp_path, monkeypatch, limit, value
):
    monkeypatch.setattr(limits, limit, value)
    folder = tmp_path / "rejected"
    folder.mkdir()
    (folder / "notes.txt").write_text("someone else's")
    outputs = RejectedOutputs(tmp_path, store)
    for number in range(6):
        assert outputs.keep(name(number), Rejected("audio/wav", bytes([number]) * 100))
        settle(store)
        os.utime(folder / f"{name(number)}.wav", (number, number))
    assert sorted(path.stem for path in folder.iterdir()) == [*map(name, (3, 4, 5)), "notes"]
    restarted = RejectedOutputs(tmp_path, store)
    assert await restarted.find(name(3), "audio/wav") == Rejected("audio/wav", b"\3" * 100)
    assert await restarted.find(name(2), "audio/wav") is None


async def test_a_folder_that_cannot_be_written_costs_only_the_older_ones(store, tmp_path):
    (tmp_path / "rejected").touch()
    outputs = RejectedOutputs(tmp_path, store)
    for number in range(20):
        assert outputs.keep(name(number), Rejected("text/plain", b"aaaa"))
    settle(store)
    assert (await outputs.find(name(19), "text/plain")).content == b"aaaa"
    assert await outputs.find(name(0), "text/plain") is None
    assert not store.warnings


async def test_markup_oversize_output_and_other_files_are_refused(store, tmp_path):
    outputs = RejectedOutputs(tmp_path, store)
    assert not outputs.keep(name(1), Rejected("text/html", b"<b>"))
    assert not outputs.keep(name(1), Rejected("image/jpeg", bytes(limits.MAX_BYTES + 1)))
    (tmp_path / "rejected").mkdir()
    (tmp_path / "beside.txt").write_text("not an output")
    assert await outputs.find("../beside", "text/plain") is None
