"""What code makes of the model's answers about the cast."""

import pytest

from tests.story.writer import Show, planner, said


def cast_of(show):
    return [member.name for member in show.begun().state.series.cast]


@pytest.mark.parametrize(
    "listed",
    [
        "Ada (a woman, builder); Ben (her brother).",
        "Ada (a woman, builder).",
        "Ada (a woman, builder); Ghent (a man, mayor); Ben (her brother).",
        "Ada (a woman, builder); Ben (her brother); Carl (a boy, helper).",
        "Adele (a woman, builder); Benjamin (a man, helper).",
        "\n\n1. **Ada** (a woman, builder)\n2. **Ben** (her brother)",
        "I cannot say.",
    ],
)
def test_the_cast_is_those_whom_the_premise_names(listed):
    assert cast_of(Show(cast=said(*[listed] * 3))) == ["Ada", "Ben"]


def test_names_are_kept_and_places_are_not_when_no_answer_is_any_use():
    assert cast_of(Show(cast=lambda job: "Hm.", kind=lambda job: "Hm.")) == ["Ada", "Ben"]


def test_the_model_names_only_those_whom_the_premise_leaves_unnamed():
    listed = said("Ada (a woman, pilot); Finn (a fox, postman); Carl (a boy, helper).")
    show = Show(planner(premise="Ada flies a plane, and a fox brings her letters."), cast=listed)
    assert cast_of(show) == ["Ada", "Finn"]


def test_an_article_is_no_part_of_a_proper_name():
    show = Show(planner(premise="A troll sells hats."), cast=said("The troll (a troll)."))
    assert cast_of(show) == ["the troll"]


def test_a_woman_gets_no_beard_that_the_premise_does_not_give_her():
    show = Show(look=said("a cheerful woman with a bushy beard."))
    assert show.begun().state.series.cast[0].look == "a cheerful woman"


def test_the_config_wins():
    cast = [{"name": "Zed", "look": "an old man in a cloak"}]
    show = Show(planner(cast=cast, places=["the mill"])).stories(2)
    assert cast_of(show) == ["Zed"]
    assert not show.asked("cast") + show.asked("look")
    assert show.passages[0].view.place == "at the mill"


def test_a_pronoun_in_the_premise_outweighs_the_models_guess():
    show = Show(cast=said("Ada (a builder); Ben (her brother)."), look=said("a man with a beard."))
    assert [member.sex for member in show.begun().state.series.cast] == ["female", "male"]


def test_another_language_is_planned_in_english_and_written_in_its_own():
    premise = "Ada und ihr Bruder Ben flicken Brücken in Gent."
    show = Show(planner(premise=premise, language="de")).stories(1)
    assert cast_of(show) == ["Ada", "Ben"]
    assert all("mend bridges" in job.system for job in show.asked("beat"))
    for job in (*show.asked("scene"), *show.asked("title")):
        assert job.request.endswith("Write only in German.")
    assert not any(job.opening for job in show.asked("scene"))


def test_a_new_cast_keeps_the_record_and_a_new_premise_does_not():
    saved = Show().stories(2).teller.save()
    recast = Show(planner(saved, cast=[{"name": "Zed"}])).begun()
    assert (cast_of(recast), len(recast.state.record.episodes)) == (["Zed"], 2)
    other = Show(planner(saved, premise="Ada and Ben sell hats.")).begun()
    assert not other.state.record.episodes
    assert recast.passages[0].story == other.passages[0].story == 4
