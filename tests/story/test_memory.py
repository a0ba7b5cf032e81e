import pytest

from stages.story.memory import Memory
from tests.story.scripted import babble


def recalled(memory, cue, english=True):
    return memory.recall(cue, "", "Mira", english)


@pytest.mark.parametrize(
    ("fact", "cue"),
    [
        ("Mira hid the cellar key under a flowerpot.", "Where was the key to the cellar?"),
        ("The ferryman was called Quillon.", "Quillon came back."),
        ("A copper kettle stood in the attic.", "She missed her copper kettle."),
    ],
)
def test_a_shared_name_or_thing_brings_a_fact_back(fact, cue):
    assert recalled(Memory([fact, babble(0)]), cue) == [fact]


@pytest.mark.parametrize(
    "text",
    [
        "Her heart skipped a beat.",
        '"What can it mean?" asked Mira.',
        "Mira opened the little door.",
    ],
)
def test_a_turn_of_phrase_brings_nothing_back(text):
    assert recalled(Memory([text]), text) == []


def test_recall_needs_no_spaces():
    fact = "银钥匙藏在第三级楼梯下面。"
    assert recalled(Memory([fact, "雨停了。"]), "她想起了那把银钥匙。", english=False) == [fact]


def test_a_lasting_fact_outlives_the_rest():
    lasting, passing = "The copper kettle was buried by the well.", "The copper kettle sang."
    memory = Memory([lasting, passing, *(babble(seed) for seed in range(250))])
    assert recalled(Memory(memory.told, memory.lore), "She wanted the copper kettle.") == [lasting]
