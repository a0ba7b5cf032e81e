"""`storycast backup` and `restore`, through the command line."""

import os
import random
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from daemon.cli import main
from daemon.store import tables
from daemon.store.database import FILE_NAME, Database, open_for_reading
from daemon.store.lock import claim
from daemon.store.migrations import FORMAT_VERSION
from daemon.store.records import Entry
from daemon.store.restore import restore
from daemon.system.errors import Failure
from stages.segment import Picture
from tests.store.released import dump, released_folder
from tests.store.test_store import passage

OUTPUT = "rejected/0123456789ab.txt"


def add(database, seq):
    def write(db):
        tables.put_teller(db, "main", str(seq))
        tables.put_entry(db, "main", Entry(seq, passage(seq), "2030-01-01"))
        tables.put_picture(db, "main", seq, Picture(bytes([seq % 256]) * 9000, "sketch"))

    database.write(write)


def filled(folder, count):
    with closing(Database(folder)) as database:
        for seq in range(1, count + 1):
            add(database, seq)
    (folder / OUTPUT).parent.mkdir(exist_ok=True)
    (folder / OUTPUT).write_text("refused")
    return folder


def files(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def change(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(folder, *words):
        status = main([*map(str, words), "--set", f"state_dir={folder}"])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def state(tmp_path):
    return filled(tmp_path / "state", 3)


@pytest.fixture
def backup(tmp_path, cli):
    assert cli(filled(tmp_path / "other", 12), "backup", "-o", "b.zip")[0] == 0
    return tmp_path / "b.zip"


def test_a_backup_brings_everything_back_on_a_new_machine(cli, state, tmp_path):
    (state / "rejected/draft").write_text("half")
    status, said = cli(state, "backup")
    (file,) = tmp_path.glob("*storycast-*")
    assert status == 0 and file.name in said and "without recordings" in said
    assert file.stat().st_mode & 0o077 == 0
    new = tmp_path / "new" / "state"
    assert cli(new, "restore", file)[0] == 0
    assert {*map(str, files(new))} == {FILE_NAME, "rejected", OUTPUT}
    assert dump(new / FILE_NAME) == dump(state / FILE_NAME)
    assert (new / OUTPUT).read_text() == "refused"


def test_a_backup_during_a_stream_of_writes_is_one_moment_and_fails_no_write(cli, state, tmp_path):
    enough, written, failures = threading.Event(), threading.Semaphore(0), []

    def stream():
        with claim(state), closing(Database(state)) as database:
            seq = 3
            while not enough.wait(0.001):
                try:
                    add(database, seq := seq + 1)
                except Exception as error:
                    failures.append(error)
                written.release()

    (writer := threading.Thread(target=stream)).start()
    try:
        for number in range(3):
            assert written.acquire(timeout=60)
            assert cli(state, "backup", "-o", f"{number}.zip")[0] == 0
            while written.acquire(blocking=False):
                pass
            assert written.acquire(timeout=60)
    finally:
        enough.set()
        writer.join()
    lasts = []
    for number in range(3):
        restore(tmp_path / f"{number}.zip", tmp_path / str(number))
        with closing(open_for_reading(tmp_path / str(number))) as db:
            lasts.append(last := int(tables.teller(db, "main")))
            seqs = [entry.seq for entry in tables.entries(db, "main", 0, 2**60)]
            assert seqs == [*tables.picture_sizes(db, "main", 0, 2**60)] == [*range(1, last + 1)]
    assert 3 < lasts[0] < lasts[1] < lasts[2] and not failures


def test_a_restore_can_be_undone_with_the_writes_that_a_crash_left_in_the_log(
    cli, state, backup, tmp_path
):
    with closing(Database(state)) as database:
        add(database, 4)
        crashed = shutil.copytree(state, tmp_path / "crashed")
    assert "replaced-1" in cli(crashed, "restore", backup)[1]
    assert dump(crashed / FILE_NAME) == dump(tmp_path / "other" / FILE_NAME)
    assert cli(crashed, "restore", crashed / f"{FILE_NAME}.replaced-1")[0] == 0
    assert dump(crashed / FILE_NAME) == dump(state / FILE_NAME)


def test_a_sixth_restore_is_refused_rather_than_destroy_a_store(cli, state, backup):
    assert [cli(state, "restore", backup)[0] for _ in range(5)] == [0] * 5
    before = files(state)
    status, said = cli(state, "restore", backup)
    assert status == 1 and "move the 5 replaced files" in said and files(state) == before


def test_a_restore_on_air_is_refused(cli, state, backup, tmp_path):
    with claim(state):
        before = files(state)
        status, said = cli(state, "restore", backup)
        assert status == 1 and "Stop it" in said and files(state) == before
        assert "in use" in cli(tmp_path / "new", "restore", state / FILE_NAME)[1]


def test_an_older_format_is_restored_as_it_is_and_migrated_at_the_next_start(cli, state, tmp_path):
    old = released_folder(tmp_path)
    assert "format 1" in cli(old, "backup", "-o", "old.zip")[1]
    assert cli(state, "restore", "old.zip")[0] == 0
    assert dump(state / FILE_NAME) == dump(old / FILE_NAME)
    with closing(Database(state)) as database:
        assert database.read(tables.version) == FORMAT_VERSION
    assert "format 1" in cli(state, "restore", state / f"{FILE_NAME}.format-1")[1]
    assert dump(state / FILE_NAME) == dump(old / FILE_NAME)


def foreign_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("notes.txt", "hello")


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def smear(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 20_000)


BAD = {
    "missing": ("zip", Path.unlink, "No such file"),
    "empty": ("zip", lambda path: path.write_bytes(b""), "not a storycast"),
    "text": ("zip", lambda path: path.write_text("channels: {}"), "not a storycast"),
    "folder": ("zip", lambda path: (path.unlink(), path.mkdir()), "not a plain file"),
    "other zip": ("zip", foreign_zip, "not a storycast"),
    "cut zip": ("zip", cut, "cut short"),
    "smeared zip": ("zip", smear, "damaged"),
    "cut store": ("db", cut, "damaged"),
    "smeared store": ("db", smear, "damaged"),
    "newer": ("db", lambda path: change(path, "PRAGMA user_version = 99"), "newer storycast"),
    "other database": ("db", lambda path: change(path, "DROP TABLE segments"), "not a storycast"),
    "part of a store": ("db", lambda path: change(path, "DROP TABLE audio"), "lacks audio"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_refused_and_changes_nothing(cli, state, backup, tmp_path, case):
    kind, harm, message = BAD[case]
    file = backup if kind == "zip" else tmp_path / "other" / FILE_NAME
    harm(file)
    before = files(state)
    status, said = cli(state, "restore", file)
    assert status == 1 and message in said and str(file) in said and files(state) == before


def test_no_flipped_bit_in_a_backup_gives_a_wrong_restore(backup, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    restore(backup, tmp_path / "right")
    right, data, rng = files(tmp_path / "right"), backup.read_bytes(), random.Random(0)
    refused = 0
    for at in (*range(50), *rng.sample(range(len(data)), 10), *range(len(data) - 250, len(data))):
        harmed = bytearray(data)
        harmed[at] ^= 1 << rng.randrange(8)
        backup.write_bytes(harmed)
        try:
            restore(backup, tmp_path / str(at))
        except Failure as failure:
            assert str(backup) in str(failure) and not (tmp_path / str(at) / FILE_NAME).exists()
            refused += 1
        else:
            assert files(tmp_path / str(at)) == right
    assert refused > 100


def test_a_restore_that_fails_at_its_last_step_puts_the_store_back(cli, state, backup, monkeypatch):
    def rename(path, target):
        if path.parent != state:
            raise OSError(5, "Input/output error")
        os.rename(path, target)

    before = files(state)
    monkeypatch.setattr(Path, "rename", rename)
    assert "not replaced: Input/output" in cli(state, "restore", backup)[1]
    assert files(state) == before


def test_root_gives_what_it_restores_to_the_owner_of_the_folder(cli, backup, tmp_path):
    (folder := tmp_path / "service").mkdir()
    try:
        os.chown(folder, 321, 654)
    except OSError:
        pytest.skip("this gives a folder to another user: run the tests as root")
    assert cli(folder, "restore", backup)[0] == cli(folder, "backup")[0] == 0
    assert (folder / OUTPUT).exists()
    assert {(p.stat().st_uid, p.stat().st_gid) for p in folder.rglob("*")} == {(321, 654)}


@pytest.mark.parametrize("trouble", ["is damaged", "free some space", "Has the daemon run"])
def test_a_backup_that_fails_leaves_the_last_one(cli, state, backup, monkeypatch, trouble):
    before = backup.read_bytes()
    if trouble == "is damaged":
        smear(state / FILE_NAME)
    elif trouble == "free some space":
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=9))
    else:
        shutil.rmtree(state)
    status, said = cli(state, "backup", "-o", backup)
    assert status == 1 and trouble in said and backup.read_bytes() == before
    assert not list(backup.parent.glob(".*"))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (f"state/{FILE_NAME}", "the store itself"),
        (f"state/{FILE_NAME}-wal", "the store itself"),
        ("state", "not a plain file"),
        ("no/such.zip", "such.zip cannot be written"),
    ],
)
def test_a_wrong_output_gets_a_message(cli, state, output, message):
    status, said = cli(state, "backup", "-o", output)
    assert status and message in said
