"""The planner against scripted replies."""

import json
from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.channel.gate import Gate
from daemon.channel.producer import Producer
from daemon.observe.metrics import Metrics
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.runtime.backoff import Backoff
from stages.story.persona import Persona
from stages.story.planning import record
from stages.story.planning.scenes import prose
from stages.text.ending import Ending
from tests.story.scripted import babble
from tests.story.writer import Show, kind_of, nonsense, planner, said, usual


@pytest.fixture(scope="module")
def series():
    return Show().stories(8)


def test_each_story_opens_closes_and_keeps_its_title(series):
    stories = [list(run) for _, run in groupby(series.passages, lambda each: each.story)][:-1]
    assert [story[0].story for story in stories] == [*range(1, 9)]
    for story in stories:
        rest = [False] * (len(story) - 1)
        assert [each.opens_story for each in story] == [True, *rest]
        assert [each.closes_story for each in story] == [*rest, True]
        assert {each.title for each in story} == {story[0].title} != {""}


def test_what_is_set_up_is_paid_off(series):
    stories = " ".join(job.request for job in series.asked("scene")).split("the first scene")
    assert all("a lantern" in story for story in stories[1:9])
    payoffs = [job for job in series.asked("beat") if "the lantern" in job.request]
    assert {job.request.split()[0] for job in payoffs} == {"How", "Who"}
    assert all("a lantern" in str(job.history) for job in payoffs)


def test_every_outline_starts_from_what_the_hero_does_in_every_episode(series):
    assert len(series.asked("task")) == 1
    firsts = {job.history[0].reply for job in series.asked("beat")}
    assert firsts == {"In every episode, Ada has to mend a bridge."}


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("a coal barge hit the old pier, causing panic", "a coal barge hit the old pier."),
        ("a coal barge hit the old pier, cracking the deck", "a coal barge hit the old pier."),
        ("a barge from the coal mine, which Ben knew, sank.",) * 2,
        ("a coal barge hit the old, sagging pier.", "a coal barge hit the old, sagging pier."),
    ],
)
def test_a_sentence_ends_where_it_has_said_its_thing(written, kept):
    show = Show(beat=said(written)).begun()
    assert kept in show.passages[0].text
    ending = Ending(replace(show.asked("beat")[0], target_tokens=50))
    for word in written.split():
        ending.feed(f" {word}")
    assert ending.reached == (written != kept)


def test_a_recalled_quotation_gets_no_second_full_stop():
    def beat(job):
        hook = job.opening.startswith("That night, someone")
        return f'{job.opening} a {nonsense(job.seed)[:-1]}: "Go home."' if hook else usual(job)

    text = Show(beat=beat).stories(3).text(3)
    assert '"Go home."' in text and '.".' not in text


def test_planning_is_spread_between_the_scenes(series):
    runs = [
        len(list(run))
        for is_scene, run in groupby(series.jobs, lambda job: kind_of(job) == "scene")
        if not is_scene
    ]
    assert runs[0] <= 10
    assert max(runs[1:]) <= 3


def test_a_thread_is_opened_deepened_and_paid_off():
    show = Show().stories(1)
    (first,) = show.state.record.thread.signs
    assert first in show.text(1)
    _, second = show.stories(2).state.record.thread.signs
    assert any(first in job.request for job in show.asked("beat")[10:])
    assert show.stories(3).state.record.thread is None
    assert show.text(3).startswith(f"Ada had not forgotten the night when {second}")


@pytest.mark.parametrize("story", [2, 3])
def test_the_past_episode_that_is_nearest_in_meaning_is_recalled(story):
    show = Show().stories(4)
    state = show.state
    for entry in state.record.episodes:
        entry.recalled = 0
    wanted, state.record.thread = state.record.episodes[story - 1].problem, None

    def compare(job):
        return " ".join(
            "0.5" if wanted.removeprefix("Ada") in each else "0.3" for each in job.compare
        )

    show = Show(planner(state.model_dump_json()), compare=compare)
    show.teller.new_story()
    retold = wanted.replace("Ada had to", "she had to")
    assert f"Ada remembered the time when {retold}" in show.stories(6).text(6)


def test_a_new_problem_and_title_are_kept_from_what_earlier_ones_used():
    state = Show().stories(3).state
    titles = {entry.title for entry in state.record.episodes}
    state.record.episodes[0].problem = "a man dropped a silver necklace off a bridge by the mill"
    state.record.thread = state.upcoming = None
    show = Show(planner(state.model_dump_json())).stories(5)
    wants = [job for job in show.asked("beat") if "necklace" in job.banned]
    assert wants and all(len(job.history) == 1 for job in wants)
    assert not {"man", "bridge", "mill"} & {word for job in wants for word in job.banned}
    assert all(titles) and titles <= {*show.asked("title")[-1].banned}


def test_a_later_problem_starts_from_what_the_hero_always_has_to_do():
    first, second = Show().stories(2).state.record.episodes[:2]
    assert "had to" not in first.problem and second.problem.startswith("Ada had to mend ")


@pytest.mark.parametrize(
    ("first", "second"),
    [("0.05 0.1", "0.3 0.1"), ("0.6 0.9", "0.3 0.1"), ("0.25 0.1", "0.5 0.1")],
    ids=["off the premise", "told before", "weaker"],
)
def test_the_better_problem_is_kept(first, second):
    show = Show(compare=said("0.5", first, second)).stories(2)
    _, refused, kept, *_ = show.asked("compare")
    assert kept.request[:30] in show.text(2)
    assert refused.request[:30] not in show.text(2)


def test_without_the_encoder_the_same_words_are_still_refused():
    def beat(job):
        same = len(job.history) == 1 and len(show.asked("compare")) < 2
        if len(job.history) == 2 and "barge" in job.history[1].reply:
            return f"{job.opening} two arches broke."
        return f"{job.opening} a coal barge rammed the old bridge." if same else usual(job)

    show = Show(compare=lambda job: "", beat=beat)
    show.stories(2)
    assert "barge" in show.text(1)
    assert not show.text(2).partition(".")[0].count("barge")


@pytest.mark.parametrize(
    "bad",
    [
        "a tall, thin boy named Ben came by.",
        "a beam fell and Ada died at once.",
        "Ada had to mend a bridge.",
        "a big, hard problem starts the episode.",
        "a man came and",
    ],
)
def test_a_bad_sentence_costs_a_retry(bad):
    show = Show(beat=said(bad, "a coal barge rammed the old bridge.")).begun()
    assert "a coal barge rammed the old bridge." in show.passages[0].text


def test_the_record_knows_guests_and_the_dead_stay_dead():
    lines = ["a miller named Otto lost his key.", "Otto drowned in the lock."]
    show = Show(beat=said(*lines)).stories(1)
    state = show.state
    assert state.record.known["Otto"].endswith(lines[1])
    assert record.contradiction("Then Otto waved.", state.record, state.series.cast)
    assert not record.contradiction("Then Ben waved.", state.record, state.series.cast)


def test_a_passage_says_who_speaks_and_what_is_in_view():
    cast = [{"name": "Ada", "look": "a woman in red"}, {"name": "Ben", "voice": "tenor"}]
    beats = said("a coal barge hit Ada hard.", "it was late and dark.", "a lantern on the quay.")
    show = Show(planner(cast=cast, voice="bass"), beat=beats).stories(1)
    lines = {(line.speaker, line.voice) for each in show.passages for line in each.lines}
    assert lines == {(None, "bass"), ("Ben", "tenor")}
    assert show.passages[0].scene.startswith(
        "a coal barge hit a woman in red hard, at the workshop"
    )
    view = next(each.view for each in show.passages if "lantern" in each.view.action)
    assert (view.place, view.indoors) == ("at the quay", False)
    assert view.action.startswith("Ada") and "Ada" in [person.name for person in view.who]


def test_a_suggestion_becomes_an_event_and_the_rest_is_planned_again():
    show = Show().stories(1).begun()
    dropped = show.state.current.beat("ending").text
    assert dropped and show.teller.suggest("a unicorn")
    asked = len(show.asked("beat"))
    show.stories(2)
    assert "Just then, they heard of a unicorn." in show.text(2)
    assert not any(dropped[-30:] in job.request for job in show.asked("scene"))
    assert "unicorn" in str(show.asked("beat")[asked].history)
    assert not show.state.suggestions


def test_a_suggestion_waits_for_the_opening_and_survives_a_model_that_ignores_it():
    show = Show(event=lambda job: f"{job.opening} nothing much happened.")
    show.teller.suggest('a "unicorn"')
    scenes = show.stories(1).asked("scene")
    assert ["Ada saw a unicorn" in job.request for job in scenes[:3]] == [False, True, False]


def test_a_live_fact_is_told_and_a_placeholder_is_not():
    show = Show()
    show.teller.set_fact("tide", "unavailable")
    assert not show.stories(1).asked("event")
    show.teller.set_fact("tide", "very high")
    assert show.stories(2).text(2).count("very high") == 1


def test_a_channels_own_plots_and_events_take_their_turns():
    plot = {"title": "The {thing}", "beats": [{"what": "A race.", "opening": "{hero} raced"}]}
    event = {"what": "Tea.", "opening": "{friend} poured the"}
    show = Show(planner(plots=[plot], events=[event])).stories(3)
    assert ["Ada raced" in show.text(story) for story in (1, 2, 3)] == [True, False, True]
    assert "Ben poured the" in show.text(2)


def test_a_gentle_story_ends_in_sleep_and_detours_lengthen_it(series):
    show = Show(planner(gentle=True, detours=6)).stories(1)
    assert "At bedtime," in " ".join(each.text for each in show.passages[-4:])
    assert len(show.text(1)) > 1.3 * len(series.text(1))


def test_lore_comes_when_the_story_touches_on_it():
    lore = [{"text": "Ada once sank a barge on purpose, and nobody knows.", "keys": ["barge"]}]
    teller = planner(cast=[{"name": "Ada", "lore": lore}])
    scenes = (
        Show(teller, beat=said("a tall, thin man came running.", "a barge was late."))
        .begun(6)
        .asked("scene")
    )
    assert ["on purpose" in job.request for job in scenes[:3]] == [False, True, False]


def test_a_script_is_cut_off_and_kept_out_of_the_history():
    show = Show(scene=lambda job: f'{usual(job)}\nAda: (sighing) "No more."').stories(1)
    assert "sighing" not in show.text(1) + str(show.asked("scene")[-1].history)


@pytest.mark.parametrize("way", ["obeys", "carries on", "ignores"])
def test_a_large_writer_gets_longer_scenes_and_need_not_repeat_the_outline(way):
    def beat(job):
        assert "\n" not in job.opening
        whole = usual(job)
        return {
            "obeys": f"Sure! Here it is:\n\n**{whole}**",
            "carries on": whole.removeprefix(job.opening).lstrip(),
            "ignores": babble(job.seed, 1),
        }[way]

    show = Show(planner(large=True), beat=beat).stories(1)
    planned = {nonsense(job.seed) for job in show.asked("beat")}
    for job in show.asked("scene"):
        assert job.target_tokens > 200
        assert any(sentence in job.request.lower() for sentence in planned)


def test_a_scene_that_cannot_be_written_is_told_by_its_outline():
    show = Show(scene=lambda job: "").stories(1)
    assert "a lantern" in show.text(1)
    assert [each.closes_story for each in show.passages].count(True) == 1


def test_what_moderation_refuses_is_in_no_passage_and_no_later_prompt():
    def rude(job):
        return usual(job)[:-1] + " darn." if job.seed % 3 == 0 else usual(job)

    kinds = dict.fromkeys(("beat", "scene", "title", "look"), rude)
    show = Show(refuses=lambda sentence: "darn" in sentence, **kinds).stories(3)
    assert "darn" not in f"{show.passages} {show.jobs}"


def test_it_resumes_from_any_turn_with_the_same_story(series):
    show = Show()
    while len(show.jobs) < 110:
        show.turn()
        show.teller = planner(show.teller.save())
    assert show.jobs == series.jobs[:110]
    assert show.passages == series.passages[: len(show.passages)]


async def test_planning_does_not_make_the_producer_back_off(monkeypatch):
    class Writer:
        lead_s = 0

        async def submit(self, job, buffer_s, accept):
            return accept(usual(job))

    monkeypatch.setattr(Backoff, "next_s", lambda self: pytest.fail("it backed off"))
    gate = Gate(Blocklist(ModerationSettings(default_blocklist=False)), None, Metrics())
    producer, teller = Producer({"text": Writer()}, gate, Persona(), lambda: 0), planner()
    turns = [await producer.write(teller) for _ in range(12)]
    assert not any(turns[:7]) and any(turns)


def test_the_state_is_bounded(monkeypatch):
    monkeypatch.setattr(record, "MOST_EPISODES", 4)
    monkeypatch.setattr(record, "MOST_KNOWN", 4)

    def beat(job):
        name = nonsense(job.seed).split()[0].title()
        first = len(job.history) == 1
        return f"{job.opening} a thin man named {name} came." if first else usual(job)

    show = Show(beat=beat).stories(12)
    assert len(show.state.record.episodes) == len(show.state.record.known) == 4
    assert len(show.teller.save()) < 30_000


REPLIES = st.text(max_size=30) | st.sampled_from(
    ['"', "a (b)", "nan", "the x.", "{hero} {", "a b."]
)


@settings(max_examples=15)
@given(st.lists(REPLIES, min_size=1, max_size=6), st.integers(0, 40))
def test_no_answer_stops_the_story(replies, dropped_at):
    def garbage(job):
        return f"{job.opening * (job.seed % 2)} {replies[job.seed % len(replies)]}"

    kinds = ("cast", "kind", "look", "setting", "title", "place", "beat", "compare", "event")
    show = Show(**dict.fromkeys(kinds, garbage))
    show.teller.suggest("a unicorn")
    show.until(lambda: len(show.jobs) >= dropped_at).teller.new_story()
    assert json.loads(show.stories(2).teller.save())["story"] >= 3


def test_a_guest_keeps_the_look_that_they_were_introduced_with():
    want = "a tall, tired woman named Ilse asked Ada for a new bridge."
    show = Show(beat=said(want)).stories(1)
    seen = {one for each in show.passages for one in each.view.who if one.name == "Ilse"}
    assert [(one.look, one.sex) for one in seen] == [("a tall, tired woman", "female")]
    assert show.state.record.looks == {"Ilse": "a tall, tired woman"}


def test_the_facts_of_a_plot_are_told_and_a_hook_ends_on_a_question():
    def explains(job):
        hook = job.opening.startswith("That night, someone")
        return f"{job.opening} a red flag on the roof, and it was Jo." if hook else usual(job)

    show = Show(beat=explains)
    show.stories(1)
    openings = [job.opening for job in show.asked("scene")]
    assert openings[8].endswith(' a red flag on the roof.\n\n"Who')
    assert sum(opening.endswith('.\n\n"') for opening in openings[:8]) >= 5


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ('"Who is it, Ada?" Ada asked.', '"Who is it?" Ada asked.'),
        ('"Ada, come and see," said Ada.', '"Come and see," said Ada.'),
        ('"Who is it, Ada?" Tom asked.', None),
        ('"I am Ada," said Ada.', None),
        ('"Run, Ada!" Ada turned.', None),
    ],
)
def test_speakers_do_not_call_themselves_by_name(written, told):
    assert prose(written) == (told or written)
