import threading

import pytest

from daemon.config import reread as module
from daemon.config.load import load_config
from daemon.config.reread import Rereader
from daemon.system.errors import UsageError

WHOLE = "channels:\n  main: {premise: A heron paints.}\n  night:\n    buffer_s: 450\ndrills: true\n"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_STILL_S", 0.01)
    (tmp_path / "config.yaml").write_text(WHOLE)
    return tmp_path / "config.yaml"


def rereader(path):
    return Rereader(path, lambda: load_config(path))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("# Soon.\n---\n", "empty"), (WHOLE.partition("0\n")[0], "breaks off")],
)
def test_an_empty_or_cut_off_file_is_refused(path, text, cause):
    reread = rereader(path)
    path.write_text(text)
    with pytest.raises(UsageError, match=cause):
        reread()


@pytest.mark.parametrize("text", [WHOLE.partition("drills")[0], WHOLE.rstrip(), "version: 1"])
def test_lines_may_be_deleted_on_purpose(path, text):
    reread = rereader(path)
    path.write_text(text)
    assert reread() == load_config(path)


def test_a_file_that_a_writer_holds_open_is_refused_until_it_is_closed(path):
    reread = rereader(path)
    with path.open("w") as editor:
        editor.write(WHOLE.partition("  night")[0])
        editor.flush()
        with pytest.raises(UsageError, match="still being written"):
            reread()
        editor.write("  day: {}\n")
    assert set(reread().channels) == {"main", "day"}


def test_a_file_that_changes_while_it_is_read_is_read_again(path):
    changed = threading.Event()

    def load():
        config = load_config(path)
        if not changed.is_set():
            changed.set()
            path.write_text("channels: {day: {}}\n")
        return config

    assert set(Rereader(path, load)().channels) == {"day"}
