import json
import os

import pytest

from stages.books.reader import LIMIT_BYTES, Reader
from stages.runtime.textfile import TextFileError
from stages.story.persona import Persona


def sentence(number):
    return f"The fox carried letter number {number} up the long path to the lighthouse."


def paragraph(first):
    return " ".join(map(sentence, range(first, first + 4)))


BOOK = (
    "---\ntitle: Notes\n---\n# The Book\n\n## The **Storm**\n\n"
    f"{paragraph(10)}\n\n<!-- to do\n\nmore -->\n\n```sh\n# code\n```\n\n{paragraph(14)}\n\n"
    f"The Calm\n--------\n\n{paragraph(18)}\n\nCHAPTER III.\n\n{paragraph(22)}\n\n# Notes\n"
)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "book.md"
    path.write_text(BOOK)
    return path


def turn(reader, refuse="\0"):
    assert reader.next_job() is None
    draft = reader.read("")
    refused = (at for at, text in enumerate(draft.sentences) if refuse in text)
    return reader.commit(draft, next(refused, len(draft.sentences)))


def first_lap(reader, refuse="\0"):
    passages = [passage for _ in range(20) for passage in turn(reader, refuse)]
    return [passage for passage in passages if passage.story <= 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_every_sentence_under_its_title(path, encoding):
    path.write_text(BOOK, encoding, newline="\r\n")
    passages = first_lap(Reader(path, Persona(voice="john")))
    assert " ".join(one.text for one in passages) == " ".join(map(sentence, range(10, 26)))
    titles = [(one.story, one.title) for one in passages if one.opens_story]
    assert titles == [(1, "The Storm"), (2, "The Calm"), (3, "CHAPTER III.")]
    assert [one.closes_story for one in passages[:-1]] == [one.opens_story for one in passages[1:]]
    assert passages[-1].closes_story
    assert passages[0].scene == passages[0].lines[0].text == sentence(10)
    assert passages[0].lines[0].voice == "john"


@pytest.mark.parametrize("text", ["It rained.", "# Rain\nIt rained."])
def test_starts_again_with_the_next_story_number(path, text):
    path.write_text(text)
    reader = Reader(path, Persona())
    passages = [turn(reader)[0] for _ in range(3)]
    assert [(one.story, one.text) for one in passages] == [(n, "It rained.") for n in (1, 2, 3)]


def test_a_refused_sentence_or_title_is_all_that_is_skipped(path):
    text = " ".join(one.text for one in first_lap(Reader(path, Persona()), "number 12"))
    assert text == " ".join(sentence(number) for number in range(10, 26) if number != 12)
    first = first_lap(Reader(path, Persona()), "Storm")[0]
    assert (first.title, first.text, first.opens_story) == ("", sentence(10), True)


def test_only_a_commit_moves_the_place(path):
    reader = Reader(path, Persona())
    draft = reader.read("")
    reader.give_up()
    assert reader.read("") == draft
    assert not reader.suggest("a dragon")


def test_a_restart_at_any_turn_loses_and_repeats_nothing(path):
    saved, passages = None, []
    for _ in range(17):
        reader = Reader(path, Persona(), saved)
        passages += turn(reader)
        saved = reader.save()
    assert [one.text for one in passages] == [sentence(n) for n in (*range(10, 26), 10)]
    assert [one.story for one in passages] == [1] * 8 + [2] * 4 + [3] * 4 + [4]
    assert passages[9].title == "The Calm"


@pytest.mark.parametrize("restart", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "following"),
    [
        ("# The Book", "# Preface\n\nOne.\n\nTwo.\n\n# The Book", 15),
        (paragraph(10), "", 15),
        (sentence(14), f"Gulls cried. Waves broke. {sentence(14)}", 15),
        (sentence(14), "", 15),
        (" up the", "\nup the", 15),
        (paragraph(14), "", 18),
    ],
)
def test_the_place_survives_an_edit(path, restart, old, new, following):
    reader = Reader(path, Persona())
    assert [turn(reader)[0].text for _ in range(3)][-1].endswith(sentence(14))
    path.write_text(BOOK.replace(old, new))
    reader = Reader(path, Persona(), reader.save()) if restart else reader
    assert turn(reader)[0].text.startswith(sentence(following))


def test_another_book_starts_at_its_top_and_a_lost_file_changes_nothing(path):
    reader = Reader(path, Persona())
    turn(reader)
    path.unlink()
    assert turn(reader)[0].text.startswith(sentence(11))
    path.write_text("It rained.")
    (passage,) = turn(reader)
    assert (passage.text, passage.story, passage.title) == ("It rained.", 2, "")


def test_new_story_goes_to_the_next_chapter_even_in_mid_turn(path):
    reader = Reader(path, Persona())
    turn(reader)
    opened = []
    for _ in range(3):
        draft = reader.read("")
        reader.new_story()
        assert reader.commit(draft, len(draft.sentences)) == ()
        opened += [(one.story, one.title, one.opens_story) for one in turn(reader)]
    assert opened == [(2, "The Calm", True), (3, "CHAPTER III.", True), (4, "The Storm", True)]


@pytest.mark.parametrize(
    ("saved", "story"),
    [
        (json.dumps({"kind": "other", "story": 41}), 42),
        ('{"kind": "reader", "story": 6}', 7),
        ("{", 1),
    ],
)
def test_foreign_or_damaged_state_starts_at_the_top(path, saved, story):
    (passage,) = turn(Reader(path, Persona(), saved))
    assert (passage.story, passage.text) == (story, sentence(10))


def test_a_file_with_no_line_breaks_is_read_whole(path):
    text = " ".join(map(sentence, range(80)))
    path.write_text(text)
    reader = Reader(path, Persona())
    passages = [turn(reader)[0] for _ in range(45)]
    assert " ".join(one.text for one in passages if one.story == 1) == text


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: None, "No such file"),
        (os.mkfifo, "not a plain file"),
        (lambda path: path.write_text("# Title\n\n---\n\n![A fox](f.png)"), "no text"),
        (lambda path: path.write_bytes(b"a" * (LIMIT_BYTES + 1)), "limit"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, make, reason):
    make(tmp_path / "bad.md")
    with pytest.raises(TextFileError, match=reason):
        Reader(tmp_path / "bad.md", Persona())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "He woke.\n- Where to? - she asked.\n- Home, to the\nlighthouse.\n- - -\n\nIt rained.",
            "He woke. — Where to? - she asked. — Home, to the lighthouse. It rained.",
        ),
        ("Take these.\n- A rope.\n- Some oil.\n\nWhy?", "Take these. A rope. Some oil. Why?"),
    ],
)
def test_dialogue_keeps_its_dashes_and_a_list_loses_them(path, text, shown):
    path.write_text(text, newline="\r\n")
    passages = first_lap(Reader(path, Persona()))
    assert " ".join(one.text for one in passages if one.story == 1) == shown
