import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stages.books.book import blocks_of
from tests.books.hearing import INPUTS, stories

SLEPT, WOKE, LEFT = "The mole slept.", "The mole woke.", "The mole left."
LONG = "The mole dug on through the dark and the wet clay" + ", and then on again" * 6 + "."


@pytest.fixture
def heard(tmp_path):
    def heard(text, saved=None):
        (tmp_path / "book.txt").write_text(text)
        return stories(tmp_path / "book.txt", saved)

    return heard


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ansi", [("", "The mole’s lamp – a small one – went out.")]),
        ("gutenberg", [("", "Once there was a mole who owned a lamp. He lit it every night.")]),
        (
            "chapters",
            [("Chapter Twelve", SLEPT), ("Chapter Thirteen", WOKE), ("Chapter Twenty-One", LEFT)],
        ),
        ("chapters2", [("CHAPTER I: The Lamp", SLEPT), ("CHAPTER II: The Key", WOKE)]),
        (
            "chapters3",
            [
                ("I. THE LAMP", SLEPT),
                ("II. THE KEY", WOKE),
                ("3. The Door", LEFT),
                ("Epilogue", "All was well."),
            ],
        ),
        ("prose", [("", "He counted the books. Book two - the red one - was missing. He sighed.")]),
        ("notes", [("", "The tide turned. Nobody saw it. The boat left.")]),
        ("hyphen", [("", "She lit the lantern and left.")]),
    ],
)
def test_only_the_book_is_heard(name, expected):
    assert stories(INPUTS / f"{name}.txt") == expected


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        ("CHAPTER I.\n\nTHE LAMP.", "CHAPTER II.", ["CHAPTER I: THE LAMP.", "CHAPTER II."]),
        ("Erstes Kapitel", "Chapitre second", None),
        ("Chapter 1. In which he sleeps.", "BOOK THE SECOND", None),
        ("第一章 灯", "Глава 2", None),
        ("1. The Lamp", "2. The Key", None),
        ("I.", "II.", None),
        ("THE LAMP", "THE KEY", None),
        ("\n\n\nThe Lamp", "\n\nA key for the door", ["The Lamp", "A key for the door"]),
        ("# The Lamp\n## I", "## II", ["The Lamp: I", "The Lamp: II"]),
    ],
)
def test_forms_of_heading(heard, first, second, titles):
    expected = list(zip(titles or (first, second), (SLEPT, WOKE), strict=True))
    assert heard(f"{first}\n\n{SLEPT}\n\n{second}\n\n{WOKE}") == expected


def test_headings_are_found_in_a_file_with_no_blank_line(heard):
    text = f"Chapter 1\n{SLEPT}\nChapter 2\n{WOKE}\n{LEFT}"
    assert heard(text) == [("Chapter 1", SLEPT), ("Chapter 2", f"{WOKE} {LEFT}")]


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 3 was the hardest.",
        "Chapter one. He wrote that and stopped.",
        "Part 1: mix the flour.",
        "Book I read, book I sold",
        "Act two, said Mira.",
        "Introduction was needless.",
        "Published in 1922, it changed her life.",
        "NO ENTRY",
        '"HELP!"',
        "I. M. Badger",
        "1768",
        "[Hamlet]: Who is there?",
        "[Exit, with the lamp.]",
        "[Music plays.]",
        "The contents of the box were gone.",
        "It was 4 m² in all.",
    ],
)
def test_prose_that_looks_like_something_else_is_read(heard, line):
    assert heard(f"{SLEPT}\n\n{line}\n\n{WOKE}") == [("", f"{SLEPT} {line} {WOKE}")]


def test_a_list_and_a_plays_speakers_are_no_chapters(heard):
    ((_, text),) = heard(f"{SLEPT}\n\n1. Red Oil\n\n2. Long Rope\n\n{WOKE}")
    assert "Red Oil" in text and "Long Rope" in text
    ((title, text),) = heard("ACT I.\n\n" + f"MOLE\n\n{SLEPT}\n\nTOAD\n\n{WOKE}\n\n" * 4)
    assert (title, text.count("MOLE"), text.count("TOAD")) == ("ACT I.", 4, 4)


@pytest.mark.parametrize(
    "front",
    [
        "CONTENTS\n\nChapter 1\n\nChapter 2",
        "Contents\n\n  I. In which he sleeps, and more ..... 1\n II. In which he wakes.      9",
        "Chapter 1: The Lamp\nChapter 2: The Key\nChapter 3: The Door",
        "THE MOLE\n\nby\n\nAnn Other\n\nCopyright 1901. All rights reserved.\n\nLondon, 1901",
        "Transcriber's Note\n\nSpelling was left as it is.",
        "[Illustration: A map [north].\n\nIt shows the hill.]",
    ],
)
def test_front_matter_is_left_out(heard, front):
    assert heard(f"{front}\n\nChapter 1\n\n{LONG}") == [("Chapter 1", LONG)]


def test_an_unclosed_tag_or_a_list_with_no_end_takes_nothing_with_it(heard):
    assert heard(f"[Illustration: a mole\n\n{SLEPT}\n\n{WOKE}") == [("", f"{SLEPT} {WOKE}")]
    assert heard("Contents\n\nold pond\n\nstill water") == [("", "old pond still water")]


def test_utf_8_with_fine_punctuation_is_not_taken_for_another_encoding(heard):
    text = "He paused\u2060—and went on to the old mill by the river, where the miller"
    text = f"{text} stood waiting\u00a0\u2060… for him." * 3
    assert heard(text)[0][1].count("paused\u2060—and") == 3


def test_two_gutenberg_books_in_one_file(heard):
    ((_, text),) = heard((INPUTS / "gutenberg.txt").read_text() * 2)
    assert text == " ".join(["Once there was a mole who owned a lamp. He lit it every night."] * 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It turned.[A] So[2][3] it goes.²\n\n[A] A note\nof two lines.", "It turned. So it goes."),
        ("[1] In the beginning it rained.", "In the beginning it rained."),
        ("See [the map][1] now.\n\n[1]: maps/hill.png", "See the map now."),
        ("It rained.[^a]\n\n[^a]: A long\n    note.", "It rained."),
        ("It rained[Pg 12] on.\n\n- 13 -\n\nIt hailed.", "It rained on. It hailed."),
        ("She lit the lan-\n\n12\n\ntern and left.", "She lit the lantern and left."),
        ("A sea-\ndog saw the sea and a dog.", "A sea-dog saw the sea and a dog."),
        ("No one came, or some-\none, or someone.", "No one came, or someone, or someone."),
        ("His mother-in-\nlaw is Anglo-\nIrish.", "His mother-in-law is Anglo-Irish."),
    ],
)
def test_marks_of_print(heard, text, expected):
    assert heard(text) == [("", expected)]


WORDS = ["the", "mole", "chapter", "book", "two", "contents", "I", "lamp,", "part", "12", "-"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=8), min_size=1, max_size=6))
def test_no_sentence_is_lost(middles):
    sentences = [" ".join(["Book", *middle, "was gone."]) for middle in middles]
    blocks = blocks_of("\n\n".join(sentences))
    assert [block.text for block in blocks if not block.heading] == sentences


def test_bookmarks_of_the_first_release_resume_at_the_same_words(heard):
    """That release's reader saved these after each turn through this text."""
    record = json.loads((INPUTS / "bookmarks-1acdb27.json").read_text())
    for saved, expected in record["places"]:
        rest = " ".join(text for _, text in heard(record["text"], json.dumps(saved)))
        assert rest.startswith(expected), saved
