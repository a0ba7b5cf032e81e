import pytest

from stages.chunking.grouping import Grouper, speech_seconds
from stages.chunking.reasoning import ReasoningFilter
from stages.chunking.spoken import spoken_text

SENTENCE = "The fox came up the long path with a letter."


@pytest.mark.parametrize(
    ("pieces", "inside", "story"),
    [
        (["<th", "ink>plan the twist</thi", "nk>Dawn came."], False, "Dawn came."),
        (["<think>on and", " on</thi"], False, ""),
        (["Dawn came.<THINKING>and then"], False, "Dawn came."),
        (["maybe a storm next</think>Rain fell."], False, "Rain fell."),
        (["maybe a storm", "</think>Rain fell."], True, "Rain fell."),
        (["maybe a storm"], True, ""),
        (["A<think>b</think>C[THINK]d[/THINK]E"], False, "ACE"),
        (["1 < 2 <thin"], False, "1 < 2 <thin"),
    ],
)
def test_only_the_story_passes(pieces, inside, story):
    reasoning = ReasoningFilter(inside)
    for piece in pieces:
        reasoning.feed(piece)
    assert reasoning.finish() == story


def test_half_a_tag_is_held_back():
    reasoning = ReasoningFilter()
    reasoning.feed("Dawn.<thi")
    assert reasoning.text == "Dawn."


def test_the_first_segment_is_short_and_the_rest_leave_as_soon_as_they_can():
    grouper = Grouper()
    released = [grouper.add(SENTENCE) for _ in range(4)]
    assert released == [[SENTENCE], [], [], [" ".join([SENTENCE] * 3)]]
    assert grouper.flush() == []


def test_pending_sentences_survive_a_restart():
    grouper = Grouper(quick_start=False)
    grouper.add(SENTENCE)
    assert Grouper(grouper.pending).flush() == [SENTENCE]


def test_chinese_is_measured_and_joined_without_spaces():
    grouper = Grouper(quick_start=False)
    segments = [one for _ in range(8) for one in grouper.add("雨停了，猫出门了。")]
    assert segments == ["雨停了，猫出门了。" * 5]
    assert 8 <= speech_seconds(segments[0]) <= 15


def test_symbols_do_not_gather_for_ever():
    grouper = Grouper()
    assert any(grouper.add("🐉") for _ in range(300))


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("The dragon slept 🐉.", "The dragon slept."),
        ("👩‍👩‍👧 🇳🇴 ❤️ ...", ""),
        ("———", ""),
        ("", ""),
        ("2 * 3 in snake_case → [done]", "2 × 3 in snake case done"),
        ("It cost $4.75, or .5%, at 20°.", "It cost $4.75, or .5%, at 20°."),
        ("Wait--no", "Wait—no"),
        ("می‌خواهم बारिश।", "می‌خواهم बारिश।"),
    ],
)
def test_spoken_text(text, spoken):
    assert spoken_text(text) == spoken
