import pytest

from stages.faults import Fault
from stages.story.editor import edit
from stages.story.memory import Memory
from stages.story.persona import Persona

STORY = "Mira ran down to the boat."


def kept(reply, told=(), opening="", asked=""):
    return " ".join(edit(reply, opening, asked, Memory(told), Persona()))


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here is the next scene:\n\n{STORY}",
        f"Certainly, here's a story about Mira: {STORY}",
        f"## Chapter 2\n\n{STORY}",
        f"**The Storm**\n{STORY}",
        f"Title: The Storm\n{STORY}",
        f"The Great Storm\n\n{STORY}",
        f"{STORY}\n\n1. She finds a key.\n2. She goes home.",
        f"{STORY} I hope you enjoyed this story! Let me know if you want more.",
        f"{STORY} Would you like me to continue?",
        f"{STORY} She sighed, her worry clear in the past tense.",
        f"{STORY}\n\nThe End.",
        f"{STORY}\n(Word count: 6)",
        f"{STORY} She had learned a valuable lesson about friendship.",
        f"{STORY} Then she saw the",
        f'{STORY} "Wait for',
    ],
)
def test_only_story_is_kept(reply):
    assert kept(reply) == STORY


@pytest.mark.parametrize(
    "reply",
    [
        '"Would you like some tea? I hope you enjoyed the walk," said Mira.',
        '"Sure!" said the fox.',
        "Of course, the door was locked.",
        "They reached the scene of the crime at 4.30 in the morning.",
        "雨停了。",
    ],
)
def test_story_that_resembles_assistant_talk_passes(reply):
    assert kept(reply) == reply


def test_an_echo_of_the_instructions_is_dropped():
    asked = "You write scenes with action and dialogue, in plain words."
    assert kept(f"{asked} {STORY}", asked=asked) == STORY


def test_a_reply_that_stops_inside_a_quotation_is_closed():
    assert kept('Mira said, "Bar the gate. They are com') == 'Mira said, "Bar the gate."'


def test_a_long_repeat_goes_and_a_short_refrain_stays():
    long, refrain = "The old lamp turned slowly above the cold grey sea.", "Swish went the waves."
    near = long.replace("sea", "water")
    assert kept(f"{near} {STORY} {refrain}", told=[long, refrain]) == f"{STORY} {refrain}"


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "empty_reply"),
        ("... 🐉", "empty_reply"),
        ("I'm sorry, but I can't help with that.", "empty_reply"),
        ("A bell rang. Mira saw", "empty_reply"),
        ("A bell rang. Swish went the waves.", "repetition"),
    ],
)
def test_nothing_new_is_a_fault(reply, fault):
    with pytest.raises(Fault, match=fault):
        kept(reply, told=["Swish went the waves."], opening="A bell rang. Mira saw")


@pytest.mark.parametrize(
    ("opening", "reply", "told"),
    [
        ("It was a key. Mira took it and", "ran.", "It was a key. Mira took it and ran."),
        ("It was a key. Mira took it and", "…and ran.", "It was a key. Mira took it and ran."),
        ("It was a key. Mira took", "Mira took it.", "It was a key. Mira took it."),
        ("Mira sat in", "ink.", "Mira sat in ink."),
        ("Mira turned", ", and ran.", "Mira turned, and ran."),
        ('Mira smiled. "', 'Go home," she said.', 'Mira smiled. "Go home," she said.'),
        ('Mira smiled. "I', 'I know," she said.', 'Mira smiled. "I know," she said.'),
        ('Mira smiled. "', '"Go home," said Mira.', '"Go home," said Mira.'),
        ("It was a key. Mira took", "A key lay there.", "A key lay there."),
    ],
)
def test_a_reply_that_skips_its_opening_is_still_whole(opening, reply, told):
    assert kept(reply, opening=opening) == told
