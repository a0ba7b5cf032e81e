import pytest
from hypothesis import given
from hypothesis import strategies as st

from stages.story.persona import Persona
from stages.story.voices import cast_lines, lines_for
from tests.story.scripted import PERSONA


@pytest.mark.parametrize(
    ("text", "voices"),
    [
        ('"Come in," said Mira.', "alto bass"),
        ('"Come in," Mira told the fox. "It is cold."', "alto bass alto"),
        ('The fox said, "Mira, look."', "bass tenor"),
        ('"Who?" asked Mira. The fox frowned. "Nobody."', "alto bass tenor"),
        ('Mira showed it to the fox. "Look," she said.', "bass alto bass"),
        ("“Go!” cried the fox. “No,” said Mira.", "tenor bass alto bass"),
        ("„Komm“, sagte Mira.", "alto bass"),
        ("‘I don’t know,’ said Mira.", "alto bass"),
        ('"Halt," said the sailor to Mira.', "bass"),
        ('Mira stopped. A guard stepped out. "Halt."', "bass"),
        ("Mira's lamp was 6\" wide.", "bass"),
        ("🐉 ...", ""),
    ],
)
def test_dialogue_goes_to_its_speaker(text, voices):
    assert [line.voice for line in lines_for(text, PERSONA)] == voices.split()


def test_a_quotation_keeps_its_voice_into_the_next_passage():
    _, quote = cast_lines('The fox said, "It was long ago.', PERSONA, None)
    lines, quote = cast_lines('Nobody remembers." Mira nodded.', PERSONA, quote)
    assert ([line.voice for line in lines], quote) == (["tenor", "bass"], None)


@given(st.lists(st.sampled_from([*'"“”«»‘’,. ', "Mira", " said ", "the fox", "雨"])).map("".join))
def test_no_word_is_lost(text):
    spoken = "".join(line.text for line in lines_for(text, PERSONA))
    assert [*filter(str.isalnum, spoken)] == [*filter(str.isalnum, text)]


def test_a_persona_lists_its_voices():
    assert (PERSONA.voices(), Persona().voices()) == ({"alto", "tenor", "bass"}, set())
