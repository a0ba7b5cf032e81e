import re
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from stages.chunking.grouping import Grouper, speech_seconds
from stages.chunking.reasoning import ReasoningFilter
from stages.chunking.sentences import MAX_CHARACTERS, MAX_SECONDS, SentenceCutter, split_sentences

WORDS = ["fox", "Mira", "Dr", "I", "said", "1742", "雨停了", "बारिश", "Søren", "onward " * 20]
MARKS = [*" \n.!?,\"'“”「」。।…*_`#>|-~", ". ", "\n\n", "\r\n", "**", "🐉", "...", " "]
MARKUP = ["[", "]", "(", ")", "](", "![", "<b>", "<!--", "-->", "&amp;", "\\", "1. ", "```"]
TAGS = ["<think>", "</think>", "<th", "ink>", "</", "[THINK]"]


def texts(parts):
    return st.lists(st.sampled_from(parts), min_size=10, max_size=80).map("".join)


anything = texts(WORDS + MARKS + MARKUP + TAGS) | st.text(max_size=400)
languages = st.sampled_from(["en", "de", "ja", "hi", "el"])
splits = st.lists(st.integers(0, 400), max_size=60)


def pieces(text, places):
    edges = [0, *sorted(places), None]
    return [text[edges[at] : edges[at + 1]] for at in range(len(edges) - 1)]


def letters(text):
    return "".join(filter(str.isalnum, text))


@settings(max_examples=200)
@given(anything, splits, languages)
def test_splits_do_not_matter_and_caps_hold(text, places, language):
    cutter = SentenceCutter(language)
    found = [one for piece in pieces(text, places) for one in cutter.feed(piece)] + cutter.flush()
    assert found == split_sentences(text, language)
    for sentence in found:
        assert sentence == " ".join(sentence.split()) != ""
        assert len(sentence) <= MAX_CHARACTERS and speech_seconds(sentence) <= MAX_SECONDS + 1e-6


@given(anything, splits, st.booleans())
def test_splits_do_not_matter_to_the_reasoning_filter(text, places, inside):
    whole, parted = ReasoningFilter(inside), ReasoningFilter(inside)
    whole.feed(text)
    for piece in pieces(text, places):
        parted.feed(piece)
    assert parted.finish() == whole.finish()


@settings(max_examples=200)
@given(texts(WORDS + MARKS), languages)
def test_no_word_is_lost(text, language):
    # The word after a code fence names a programming language.
    text = re.sub(r"[`~]{3,}", "`", text)
    grouper = Grouper()
    segments = [one for found in split_sentences(text, language) for one in grouper.add(found)]
    assert letters("".join(segments + grouper.flush())) == letters(text)


@given(
    st.lists(st.sampled_from(["fox", "Mira", "ran.", '"Go!"', "Dr.", "1742.", "so,"]), max_size=90),
    st.integers(10, 80),
)
def test_hard_wraps_do_not_matter(words, width):
    text = " ".join(words)
    assert split_sentences(textwrap.fill(text, width)) == split_sentences(text)


@given(st.lists(st.integers(1, 30), max_size=40))
def test_segments_keep_to_their_length(sizes):
    grouper = Grouper(quick_start=False)
    for size in sizes:
        for segment in grouper.add(" ".join(["word"] * size) + "."):
            assert 4 <= speech_seconds(segment) <= 15
        assert speech_seconds(" ".join(grouper.pending)) < 8
