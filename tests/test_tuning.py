import os

import pytest

from stages.backend import Verdict
from stages.runtime import tuning
from stages.runtime.tuning import KEPT_ENTRIES, Entry, cache_folder

PASSED = Verdict("quick", "as good")


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "model").mkdir()
    (tmp_path / "model/weights").write_text("1")
    return tmp_path / "model"


def convert(folder):
    (folder / "converted").write_text("2")
    return PASSED


def test_an_entry_that_is_dropped_while_it_is_read_can_be_made_again(model, monkeypatch):
    entry, sizes = Entry(model, "recipe"), tuning._sizes
    entry.make(convert)
    with monkeypatch.context() as patch:
        patch.setattr(tuning, "_sizes", lambda folder: (sizes(folder), entry.drop())[0])
        entry.verdict()
    assert entry.make(convert) == entry.verdict() == PASSED


def test_the_cache_is_bounded_and_keeps_what_was_used_last(model):
    entries = [Entry(model, str(number)) for number in range(KEPT_ENTRIES + 1)]
    for age, entry in enumerate(entries[:-1]):
        entry.make(convert)
        os.utime(entry.folder, (age, age))
    entries[0].verdict()
    entries[-1].make(convert)
    assert [entry for entry in entries if not entry.verdict()] == [entries[1]]
    assert len([*cache_folder().glob("[!.]*")]) == KEPT_ENTRIES
