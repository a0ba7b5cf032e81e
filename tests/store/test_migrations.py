"""What the last release stored opens whole, and a migration cannot lose it."""

import base64
import hashlib
import html
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from daemon.channel.places import Places, source_of
from daemon.cli import main
from daemon.config.load import load_config
from daemon.config.sections.history import HistorySettings
from daemon.store import archive, migrations, tables
from daemon.store.database import FILE_NAME, Database
from daemon.store.journal import Journal
from daemon.store.migrations import FORMAT_VERSION, MIGRATIONS
from daemon.store.rejected import RejectedOutputs
from daemon.store.reserve import Limits, Rules
from rigs.simulation import simulated
from stages.books.reader import Reader
from stages.story.teller import Storyteller
from tests.store.released import ANSWERS, RELEASED, dump, released_folder
from tests.store.test_trouble import air, driven, later, stored

CHANNELS = ANSWERS["channels"]


@pytest.fixture
def folder(tmp_path):
    return released_folder(tmp_path)


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def has_all_of(value, answer):
    """Fields may have been added since."""
    found = json.loads(json.dumps(asdict(value)))
    return {key: found[key] for key in answer} == answer


def assert_is_the_book(page, channel, number):
    aired = [each for each in CHANNELS[channel]["aired"] if each["story"] == number]
    places = [html.unescape(page).index(each["text"]) for each in aired]
    assert places and places == sorted(places)
    pictures = [digest(base64.b64decode(each)) for each in re.findall(r'base64,([^"]+)', page)]
    assert pictures == [each["image"] for each in aired if each["own_picture"]]


async def assert_opens_whole(store, folder):
    for channel, answers in CHANNELS.items():
        journal = Journal(store, channel, HistorySettings())
        stories = await store.read(lambda db, channel=channel: archive.stories(db, channel))
        assert [each.finished for each in stories] == [True, False]
        assert all(has_all_of(*pair) for pair in zip(stories, answers["stories"], strict=True))
        for number in (1, 2):
            page = await store.read(lambda db, at=(channel, number): archive.story_book(db, *at))
            assert_is_the_book(page, channel, number)
        for each in answers["aired"]:
            assert digest(await journal.audio(each["seq"])) == each["audio"]
            assert digest(await journal.image(each["seq"])) == each["image"]
        past = await journal.resume()
        assert [
            [item.seq, item.passage.text, item.speech and item.speech.samples]
            for item in past.items
        ] == answers["unplayed"]
        assert past.next_seq == past.items[-1].seq + 1
    (incident,) = await store.read(tables.incidents)
    assert has_all_of(incident, ANSWERS["incident"])
    output = await RejectedOutputs(folder, store).find(incident.id, incident.rejected)
    assert digest(output.content) == ANSWERS["rejected"]


async def resumed(folder, channel):
    settings = load_config(RELEASED / "story.yaml", []).channels[channel]
    with driven(folder) as (store, _):
        past = await Journal(store, channel, HistorySettings()).resume()
    return settings, Places(past.notes, past.teller).state_for(source_of(settings), past.teller)


@simulated
async def test_all_of_it_opens_after_a_backup_and_a_migration(folder):
    _, before = old = dump(folder / FILE_NAME)
    for _ in range(2):
        with driven(folder) as (store, _):
            await assert_opens_whole(store, folder)
            assert store.warnings == []
    version, after = dump(folder / FILE_NAME)
    assert (old[0], version) == (1, FORMAT_VERSION)
    assert {table: after[table] for table in before} == before
    assert dump(folder / f"{FILE_NAME}.format-1") == old


@simulated
async def test_the_storyteller_goes_on_with_its_story(folder):
    ((_, left),) = [row for row in dump(folder / FILE_NAME)[1]["channels"] if row[0] == "main"]
    settings, saved = await resumed(folder, "main")
    teller, was = Storyteller("main", settings, saved), json.loads(left)
    now = json.loads(teller.save())
    assert {step.pop("detour") for step in now["current"]["steps"]} == {False}
    assert {key: now["current"][key] for key in was["current"]} == was["current"]
    for key in ("story", "turn", "cast", "chronicle", "used", "told"):
        assert now[key] == was[key]
    teller.next_job()
    draft = teller.read("a copper kettle sang on the stove. Nobody had lit a fire since Tuesday.")
    passage, *_ = teller.commit(draft, len(draft.sentences))
    assert (passage.story, passage.opens_story) == (2, False)
    assert passage.title == CHANNELS["main"]["stories"][-1]["title"]


@simulated
async def test_the_reader_goes_on_with_its_next_sentence(folder):
    settings, saved = await resumed(folder, "ferry")
    reader = Reader(settings.read, settings, saved)
    draft = reader.read("")
    (passage,) = reader.commit(draft, len(draft.sentences))
    assert (passage.story, passage.title, passage.opens_story) == (2, "The Second Crossing", False)
    last = CHANNELS["ferry"]["unplayed"][-1][1]
    assert f"{last} {passage.text}" in " ".join(settings.read.read_text().split())


@simulated
async def test_the_reserve_is_filled_from_the_stored_speech(folder):
    with driven(folder) as (_, journal):
        journal.keep_reserve(Rules(Limits(7200, 1e9), "", 0))
        whole, part = await journal.reserve()
        aired = [each for each in CHANNELS["main"]["aired"] if each["story"] == 1]
        assert (whole.whole, part.whole) == (True, False)
        assert [each.text for each in await journal.passages(whole)] == [a["text"] for a in aired]
        first = await journal.segment(whole.first, held=True)
        assert any(first.speech.pcm) and digest(first.picture.jpeg) == aired[0]["image"]


@pytest.mark.parametrize("trouble", ["syntax error", "free some space"])
@simulated
async def test_a_migration_that_fails_loses_nothing_and_is_tried_again(
    folder, monkeypatch, trouble
):
    old, seq = dump(folder / FILE_NAME), CHANNELS["main"]["unplayed"][-1][0] + 1
    if trouble == "syntax error":
        step = f"DELETE FROM segments; {MIGRATIONS[1]}; HALFWAY"
        monkeypatch.setattr(migrations, "MIGRATIONS", [MIGRATIONS[0], step])
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=200_000))
    with driven(folder) as (store, journal):
        await assert_opens_whole(store, folder)
        await air(journal, [seq])
        assert trouble in store.warnings[0] and dump(folder / FILE_NAME) == old
        assert not list(folder.glob("*.format-*"))
        monkeypatch.undo()
        await later(store)
        assert store.warnings == []
    assert max(stored(folder)) == seq and dump(folder / f"{FILE_NAME}.format-1") == old


def test_a_migration_that_is_cut_off_after_its_backup_loses_nothing(folder):
    old, path = dump(folder / FILE_NAME), folder / FILE_NAME
    backup = folder / f"{FILE_NAME}.format-1"

    def halfway(action, table, *_):
        cut = action == sqlite3.SQLITE_CREATE_TABLE and table == "reserve" and backup.exists()
        return sqlite3.SQLITE_DENY if cut else sqlite3.SQLITE_OK

    with closing(sqlite3.connect(path, cached_statements=0)) as db:
        db.set_authorizer(halfway)
        with pytest.raises(sqlite3.DatabaseError, match="not authorized"):
            migrations.migrate(db, path)
    assert dump(path) == dump(backup) == old
    Database(folder).close()
    assert dump(path)[0] == FORMAT_VERSION


def test_each_upgrade_has_one_backup_and_the_last_three_are_kept(folder, monkeypatch):
    steps = [*MIGRATIONS, *(f"CREATE TABLE later{n} (x)" for n in range(20))]
    for release, kept in [(9, [1]), (10, [1, 9]), (13, [1, 9, 10]), (20, [9, 10, 13])]:
        monkeypatch.setattr(migrations, "MIGRATIONS", steps[:release])
        Database(folder).close()
        assert sorted(dump(each)[0] for each in folder.glob("*.format-*")) == kept
        assert dump(folder / FILE_NAME)[0] == release


@pytest.mark.parametrize("found", range(1, FORMAT_VERSION))
@simulated
async def test_every_earlier_format_gets_the_tables_of_a_new_store(folder, tmp_path, found):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        migrations.create(db, found)
    old = dump(folder / FILE_NAME)
    with driven(folder) as (store, _):
        await assert_opens_whole(store, folder)
    Database(tmp_path / "new").close()
    assert dump(folder / FILE_NAME)[1].keys() == dump(tmp_path / "new" / FILE_NAME)[1].keys()
    assert dump(folder / f"{FILE_NAME}.format-{found}") == old


def test_export_reads_the_folder_without_migrating_it(folder, tmp_path, capsys):
    before = (folder / FILE_NAME).read_bytes()
    export = ["export", "-c", str(RELEASED / "story.yaml"), "--set", f"state_dir={folder}"]
    for channel, answers in CHANNELS.items():
        assert main([*export, "--channel", channel, "--list"]) == 0
        listed = capsys.readouterr().out
        assert all(each["title"] in listed for each in answers["stories"])
        assert main([*export, "--channel", channel, "-o", str(tmp_path / "book.html")]) == 0
        assert_is_the_book((tmp_path / "book.html").read_text(encoding="utf-8"), channel, 1)
    assert (folder / FILE_NAME).read_bytes() == before
