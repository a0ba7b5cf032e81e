import os

import pytest

from stages.books import shelf as shelves
from stages.books.reader import Reader
from stages.books.shelf import Shelf
from stages.runtime.textfile import TextFileError
from stages.story.persona import Persona
from tests.books.hearing import stories, turn

TEXTS = ["Ant one.", "Ant two.", "Bee.", "Cat."]


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "Tale 10").mkdir()
    for name, text in {
        "tale 1.md": "# First\nAnt one.\n# Second\nAnt two.",
        "Tale 2.TXT": "Bee.",
        "Tale 10/the_cat.txt": "Cat.",
        "tale 3.mobi": "",
        "tale 99.doc": "",
        "cover.jpg": "",
        ".hidden.txt": "No.",
        "~$open.docx": "",
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_books_are_read_in_natural_order_and_then_again(shelf, caplog):
    reader = Reader(shelf, Persona())
    passages = [turn(reader)[0] for _ in range(9)]
    assert [(each.story, each.text) for each in passages] == [*enumerate((TEXTS * 3)[:9], 1)]
    assert caplog.text.count("tale 3.mobi") == 1
    assert stories(shelf) == [*zip(["First", "Second", "Tale 2", "the cat"], TEXTS, strict=True)]


def test_the_place_is_kept_across_restarts_in_a_book_of_any_name(shelf):
    (shelf / "Tale 2.TXT").rename(shelf / os.fsdecode(b"Tale 2 100% caf\xe9.txt"))
    saved, texts = None, []
    for _ in range(5):
        reader = Reader(shelf, Persona(), saved)
        texts.append(turn(reader)[0].text)
        saved = reader.save()
    assert texts == [*TEXTS, TEXTS[0]]


@pytest.mark.parametrize(("restart", "expected"), [(True, "Bee."), (False, "Ant two.")])
def test_books_may_come_and_go(shelf, restart, expected):
    reader = Reader(shelf, Persona())
    turn(reader)
    (shelf / "tale 1.md").unlink()
    (shelf / "tale 0.txt").write_text("Earlier.")
    reader = Reader(shelf, Persona(), reader.save()) if restart else reader
    assert turn(reader)[0].text == expected


def test_new_story_in_the_last_chapter_goes_to_the_next_book(shelf):
    (shelf / "tale 1.md").write_text("The ant walked up the long path to the hill. " * 9)
    reader = Reader(shelf, Persona())
    turn(reader)
    reader.new_story()
    assert turn(Reader(shelf, Persona(), reader.save()))[0].text == "Bee."
    assert turn(reader)[0].text == "Bee."


def test_the_next_book_is_loaded_by_load_changes_alone(shelf, monkeypatch):
    reader = Reader(shelf, Persona())
    turn(reader), turn(reader)
    reader.load_changes()
    monkeypatch.delattr(shelves, "load_book")
    assert turn(reader)[0].text == "Bee."


def test_a_shelf_that_is_emptied_repeats_its_last_book(tmp_path):
    (tmp_path / "a.txt").write_text("Ant.")
    reader = Reader(tmp_path, Persona())
    (tmp_path / "a.txt").unlink()
    assert [turn(reader)[0].text for _ in range(2)] == ["Ant."] * 2
    with pytest.raises(TextFileError, match="no book"):
        Reader(tmp_path, Persona())


def test_every_book_that_cannot_be_read_is_a_problem(shelf):
    mobi, doc = Shelf(shelf).problems()
    assert "Mobipocket" in mobi and "tale 99.doc" in doc
