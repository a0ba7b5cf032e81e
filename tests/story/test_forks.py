"""Each teller offers a fork, and follows the way that is taken."""

from functools import partial

import pytest

from stages.story.persona import Persona
from stages.story.planning.teller import Planner
from stages.story.state import restore
from stages.story.teller import Storyteller
from stages.story.words import bare
from tests.story.scripted import PERSONA, turn
from tests.story.writer import PREMISE, Show, planner, said, usual

OWN_PLOT = {"title": "Tea", "beats": [{"what": f"Cup {n}.", "opening": "{hero}"} for n in range(3)]}


def to_the_fork(teller, turn):
    for _ in range(200):
        if fork := teller.forks.offer(True):
            return fork
        turn()
    raise AssertionError("no fork came")


def rest_of_story(teller):
    passages = []
    while not any(each.closes_story for each in passages):
        passages += turn(teller)[1]
        assert teller.forks.offer(True) is None
    return " ".join(each.text for each in passages).lower()


@pytest.mark.parametrize(
    "persona",
    [
        PERSONA,
        Persona(premise="Otto repairs robots on Mars.", gentle=True, detours=0),
        Persona(plots=[OWN_PLOT], visitors=["Aunt Bea", "a goat", "the mayor"]),
    ],
)
def test_each_template_story_forks_once_and_every_way_is_told(persona):
    teller, questions = Storyteller("main", persona), set()
    for story in range(1, 9):
        fork, saved = to_the_fork(teller, partial(turn, teller)), teller.save()
        assert fork.story == story and len(set(fork.ways)) in (2, 3)
        questions.add(fork.question)
        told = {}
        for way in fork.ways:
            teller = Storyteller("main", persona, saved)
            assert teller.forks.offer(True) == fork and teller.forks.take([way]) == way
            plan = restore(teller.save()).current
            told[way] = rest_of_story(teller)
            if "happens" not in fork.question:
                ahead = " ".join(f"{s.what} {s.opening}" for s in plan.steps[plan.step :]).lower()
                named = [each for each in fork.ways if bare(each).split()[-1].lower() in ahead]
                assert named == [way] and way.split()[-1].lower() in told[way]
        assert len({*told.values()}) == len(told)
    assert len(questions) > 1


def test_with_no_votes_the_template_teller_keeps_to_its_plan():
    teller = Storyteller("main", PERSONA)
    while "happens" in (fork := to_the_fork(teller, partial(turn, teller))).question:
        teller.forks.take(fork.ways)
    before = restore(teller.save()).current.steps
    teller.forks.take(fork.ways)
    assert restore(teller.save()).current.steps == before


@pytest.mark.parametrize("large", [False, True])
def test_the_planner_tells_the_winner_and_plans_the_rest_from_it(large):
    show = Show(planner(large=large))
    for story in range(1, 6):
        fork = to_the_fork(show.teller, show.turn)
        assert (fork.story, fork.question, len(fork.ways)) == (story, "What should Ada do?", 3)
        show.teller = Planner("main", Persona(premise=PREMISE), show.teller.save(), large=large)
        assert show.teller.forks.offer(True) == fork
        lost, won, _ = (way.lower() for way in fork.ways)
        show.teller.forks.take(fork.ways[1:2])
        show.jobs.clear()
        show.until(lambda story=story: show.teller.forks.offer(True) or show.state.story > story)
        assert won in show.asked("scene")[0].request and won in str(show.asked("beat")[0])
        assert large or won in show.text(story)
        assert lost not in str(show.jobs)


def test_the_planner_asks_nothing_while_no_fork_is_wanted():
    assert not Show().stories(2).asked("way")


def test_ways_that_are_alike_unfinished_or_refused_are_not_offered():
    long = "the mayor for a rope, because " + "it was very late and " * 5 + "dark."
    answers = said(long, "the mayor for a rope.", "and", "a blorp.", "a raft.")
    show = Show(way=answers, refuses=lambda sentence: "blorp" in sentence)
    first, second = to_the_fork(show.teller, show.turn).ways
    assert first.split()[1:3] == ["the", "mayor"]
    assert len(first) <= 72 and second.endswith(" a raft")


def test_a_planner_that_finds_no_ways_tells_its_story_all_the_same():
    show = Show(way=lambda job: "Sure! Here is an idea:")
    show.until(lambda: show.teller.forks.offer(True) or show.state.story > 2)
    assert show.state.story == 3 and len(show.asked("way")) == 12


def test_the_planner_shows_its_ways_in_the_channels_language():
    labels = iter(["Den Bäcker fragen", "Zum Fluss gehen", "Ein Floß bauen"])

    def translate(job):
        return f'"{next(labels)}."' if "Write only in German" in job.request else usual(job)

    show = Show(planner(language="de"), translate=translate)
    assert to_the_fork(show.teller, show.turn).ways[2] == "Ein Floß bauen"
