"""With time in hand, a scene that strays from its outline is written again."""

import pytest

from daemon.channel.gate import Gate
from daemon.channel.producer import Producer
from daemon.observe.metrics import Metrics
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.story.persona import Persona
from stages.story.planning.choice import ChosenTeller
from tests.story.scripted import babble
from tests.story.writer import PREMISE, Show, kind_of, planner, usual

STRAY = "Nothing much went on for a good while."


def strays(job):
    return f"{job.opening} waited. {STRAY} {babble(job.seed, 1)}"


def faithful(job):
    return f'{job.opening} waited. "{job.request.rpartition(": ")[2]}" {babble(job.seed, 4)}'


def at_a_free_scene(time_s=45, **persona):
    """The next job is for a scene that is given only its first word."""
    show = Show(planner(**persona))
    show.until(lambda: show.state.scenes == 2 and kind_of(show.teller.next_job()) == "scene")
    show.teller.has_time(time_s)
    show.jobs.clear()
    return show


def finish(show, *writers):
    left = list(writers)
    show.answers["scene"] = lambda job: left.pop(0)(job)
    show.until(lambda: show.state.scenes == 3)
    return show.state.current.history[-1].reply


def test_the_better_of_two_drafts_is_told_and_remembered():
    show = at_a_free_scene()
    assert STRAY not in finish(show, strays, faithful)
    first, second = show.jobs
    assert (first.request, first.history) == (second.request, second.history)
    assert first.seed != second.seed
    show.answers.clear()
    assert STRAY not in show.stories(1).text(1)


@pytest.mark.parametrize("second", [lambda job: "Nobody there had a thing to say.", lambda job: ""])
def test_a_second_draft_that_is_worse_or_fails_leaves_the_first(second):
    assert STRAY in finish(at_a_free_scene(), strays, second)


@pytest.mark.parametrize(
    ("time_s", "persona", "writer"),
    [(45, {}, faithful), (20, {}, strays), (45, {"drafts": 1}, strays)],
    ids=["good enough", "no time", "turned off"],
)
def test_one_draft_is_all(time_s, persona, writer):
    show = at_a_free_scene(time_s, **persona)
    finish(show, writer)
    assert len(show.jobs) == 1


def test_a_draft_that_waits_outlasts_a_restart_and_is_told_when_time_is_short():
    show = at_a_free_scene()
    show.answers["scene"] = strays
    show.turn()
    again = Show(planner(show.teller.save()))
    assert STRAY in finish(again)
    assert not again.jobs


@pytest.mark.parametrize(("buffer_s", "rewrites"), [(45, True), (5, False)])
async def test_the_producer_tells_the_teller_its_buffer(buffer_s, rewrites):
    asked = []

    class Text:
        lead_s = 0

        async def story_ended(self):
            pass

        async def submit(self, job, buffer_s, read):
            asked.extend([job.request] * (kind_of(job) == "scene"))
            return read(usual(job))

    persona = Persona(premise=PREMISE)
    teller = ChosenTeller("main", persona, lambda: "able")
    gate = Gate(Blocklist(ModerationSettings(default_blocklist=False)), None, Metrics())
    producer = Producer({"text": Text()}, gate, persona, lambda: buffer_s)
    while len(asked) < 6:
        await producer.write(teller)
    assert (len(set(asked)) < len(asked)) == rewrites


@pytest.mark.parametrize(("time_s", "hurried"), [(10, True), (29, False)])
def test_short_of_time_it_plans_no_further_than_the_next_scene(time_s, hurried):
    show = at_a_free_scene(time_s)
    show.until(lambda: show.state.scenes == 6)
    episode = show.state.current
    assert any(beat.planned for beat in episode.beats[episode.at :]) != hurried
    told = " ".join(old.reply for old in episode.history).lower()
    assert all(beat.clause.lower() in told for beat in episode.beats[2:6]) == hurried
    assert show.stories(2).text(2)


def test_a_scene_ends_where_it_begins_to_shout():
    def shouts(job):
        return f'{job.opening} waited for the BBC. "NO!" "YOU WILL NEVER DO IT!" he cried.'

    told = finish(at_a_free_scene(drafts=1), shouts)
    assert "BBC" in told and "NEVER" not in told
