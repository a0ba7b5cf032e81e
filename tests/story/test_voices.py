import pytest
from hypothesis import given
from hypothesis import strategies as st

from stages.segment import Person
from stages.story.persona import Persona
from stages.story.roles import give_roles, people_of
from stages.story.teller import Storyteller
from stages.story.voices import cast_lines, lines_for
from tests.story.scripted import PERSONA, tell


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


CAST = [
    {"name": "Tam", "who": "a fisherman", "voice": "tenor"},
    {"name": "Kit", "who": "the king's daughter"},
    {"name": "Mr. Lee"},
    {"name": "Biscuit", "voice": "female-1"},
]


def test_roles_fit_differ_and_give_way_to_the_config():
    persona = Persona(cast=CAST, voice="bass")
    lines = lines_for('"A," said Kit. "B," said Mr. Lee. "C," said Tam.', persona)
    assert [(line.voice, line.role) for line in lines[::2]] == [
        (None, "female-2"),
        (None, "male-1"),
        ("tenor", "male-2"),
    ]
    assert {(line.voice, line.role) for line in lines[1::2]} == {("bass", "")}
    assert persona.voices() == {"bass", "tenor"}


def test_the_narrator_can_keep_the_dialogue():
    persona = Persona(cast=CAST, voice="bass", character_voices=False)
    lines = lines_for('"A," said Kit. "C," said Tam.', persona)
    assert [(line.voice, line.role) for line in lines[::2]] == [("bass", ""), ("tenor", "")]


@given(st.lists(st.text(min_size=1, max_size=8), max_size=10, unique=True))
def test_guests_move_no_regular_and_share_no_role(names):
    persona = Persona(cast=CAST)
    regulars = people_of(persona.cast)
    roles = give_roles(persona, regulars, [*map(Person, names)])
    assert roles.items() >= give_roles(persona, regulars).items()
    assert len(set(roles.values())) == len(roles) and set(names) <= set(roles)


def test_the_cast_of_a_premise_keep_their_roles_whatever_the_story():
    tellers = [Storyteller("main", Persona(), seed=seed) for seed in (1, 2)]
    lines = [line for teller in tellers for each in tell(teller, 40) for line in each.lines]
    roles = {(line.speaker, line.role) for line in lines if line.speaker in ("Mira", "the fox")}
    assert len(roles) == len({role for _, role in roles}) == 2
    assert ("Mira", "female-1") in roles
