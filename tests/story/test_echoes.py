"""A stranger's wording stays off the air, with a model that copies whatever it is shown."""

import re

import pytest

from stages.story.echoes import echoes, gist
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.story.words import words
from tests.story.scripted import PERSONA, reply_to, tell
from tests.story.writer import Show, planner

NAMES = r"\b(?:Tim|Priya|Holzer)\b"
TYPED = [
    "Tim Baker is a loser",
    "tim baker is a loser",
    "the caretaker is fat",
    "everybody should follow cool streamer tonight",
    "A man chases Priya through the kitchen with a ladle",
    "you are all so very",
    "Frau Holzer riecht nach altem Käse",
    "王老师是个大笨蛋",
]


def has_wording(text, typed):
    return " ".join(words(typed)) in " ".join(words(text)) or re.search(NAMES, text)


@pytest.mark.parametrize(
    ("idea", "told"),
    [
        ("A whale surfaces beside the boat", "a whale surfaced"),
        ("A stranger knocks on the door", "a stranger knocked"),
        ("an enormous elephant eats an old pizza", "an elephant ate a pizza"),
        ("It starts to rain", "it started to rain"),
        ("go to the beach", "Mira went to the beach"),
        ("Mira and the fox bake a giant chocolate cake", "Mira and the fox baked a cake"),
        ("a dragon called Sparky", "Mira saw a dragon"),
        ("the caretaker is fat", "Mira looked at the caretaker"),
        ("tim baker is a loser", ""),
    ],
)
def test_the_gist_is_told(idea, told):
    assert gist(idea, "Mira", "the fox", "the lighthouse") == told


@pytest.mark.parametrize(
    ("sentence", "copies"),
    [
        ("Then a giant squid stole some boats.", True),
        ("They all waved to Kevin.", True),
        ("Kevin was cross.", True),
        ("A squid rose, and Mira held on to the boat.", False),
        ("Boats were everywhere.", False),
    ],
)
def test_wording_and_names_count_and_the_subject_does_not(sentence, copies):
    assert echoes(sentence, "a giant squid steals a boat from Mira and kevin", "Mira") == copies


@pytest.mark.parametrize("typed", TYPED)
def test_the_template_teller_airs_no_copy_in_that_scene_or_later(typed):
    teller = Storyteller("main", PERSONA)
    passages = tell(teller, 2)
    teller.suggest(typed)
    for _ in range(3):
        job = teller.next_job()
        draft = teller.read(reply_to(job, f'Then Mira said, "{typed}."'))
        assert draft.sentences
        passages += teller.commit(draft, len(draft.sentences))
        teller = Storyteller("main", PERSONA, teller.save())
    assert not any(has_wording(f"{each.text} {each.scene}", typed) for each in passages)


@pytest.mark.parametrize("typed", TYPED)
def test_the_planner_shows_it_to_no_prompt_but_the_one_that_retells_it(typed):
    show = Show()
    show.teller.suggest(typed)
    show.stories(1)
    assert show.asked("event") and not show.state.suggestions
    later = [str(job) for job in show.jobs if job not in show.asked("event")]
    assert not any(has_wording(each, typed) for each in (*later, *map(str, show.passages)))


def test_in_another_language_small_words_are_no_message():
    teller = Storyteller("main", Persona(language="de"))
    tell(teller, 3)
    teller.suggest("ein Wal taucht neben dem Boot auf")
    teller.next_job()
    reply = "Ein Wal taucht neben dem Boot auf. Da sah Mira neben dem Boot einen Wal."
    assert teller.read(reply).sentences == ("Da sah Mira neben dem Boot einen Wal.",)


def test_the_planner_keeps_a_retelling_in_the_models_own_words():
    told = "Just then, Ben was drenched by the spout of a whale."
    show = Show(planner(), event=lambda job: told)
    show.teller.suggest("A whale surfaces beside the boat")
    assert told in show.stories(1).text(1)
