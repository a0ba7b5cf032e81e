"""Which teller a channel gets, and what passes from one to the other."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from stages.story.persona import Persona
from stages.story.planning.choice import ChosenTeller, plans, writer_of
from stages.story.teller import Storyteller
from stages.text.protocol import TextSpec
from stages.text.size import local_parameters
from tests.story.scripted import tell
from tests.story.writer import PREMISE, Show, said


@pytest.mark.parametrize(
    ("model", "url", "writer"),
    [
        ("HuggingFaceTB/SmolLM2-360M-Instruct", None, "small"),
        ("meta-llama/Llama-3.2-1B-Instruct", None, "small"),
        ("Qwen/Qwen2.5-1.5B-Instruct", None, "able"),
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", None, "able"),
        ("Qwen/Qwen3-4B-Instruct-2507", None, "large"),
        ("nobody/nothing", None, "small"),
        (None, None, "small"),
        ("mistral-nemo", "http://127.0.0.1:1/v1", "large"),
        ("smollm2:360m", "http://127.0.0.1:1/v1", "small"),
    ],
)
def test_a_writer_is_judged_by_its_size(model, url, writer):
    assert writer_of(TextSpec(backend="any", model=model, url=url)) == writer


def test_weights_are_counted_when_the_name_does_not_tell(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    save_file({"a": np.zeros((3, 4)), "b": np.zeros(5)}, folder / "model.safetensors")
    assert local_parameters(str(folder)) == 17


@pytest.mark.parametrize(
    ("keys", "writer", "planned"),
    [
        ({}, "able", True),
        ({}, "small", False),
        ({"openings": True}, "large", False),
        ({"openings": False}, "large", True),
        ({"teller": "templates"}, "large", False),
        ({"teller": "planner", "openings": True}, "small", True),
    ],
)
def test_the_config_and_the_writer_choose_the_teller(keys, writer, planned):
    assert plans(Persona(**keys), writer) is planned


def kind(show):
    return json.loads(show.teller.save())["kind"]


def test_tellers_change_between_stories_and_the_series_lasts():
    writer, persona = ["large"], Persona(premise=PREMISE)
    show = Show(ChosenTeller("main", persona, lambda: writer[0])).begun(2)
    writer[0] = "small"
    show.until(lambda: show.passages[-1].closes_story)
    assert kind(show) == "planner"
    assert show.asked("scene")[-1].opening  # The small model is led through the outline.

    show.until(lambda: show.passages[-1].story == 2)
    assert kind(show) == "storyteller"
    assert "a tall person in a blue cap" in show.passages[-1].scene
    writer[0] = "able"
    show.teller = ChosenTeller("main", persona, lambda: writer[0], show.teller.save())
    show.until(lambda: show.passages[-1].closes_story)
    assert kind(show) == "storyteller"

    show.stories(3)
    assert [entry.story for entry in show.state.record.episodes] == [1, 3]
    assert [each.story for each in show.passages if each.opens_story] == [1, 2, 3, 4]
    assert len(show.asked("cast")) == 1


def test_the_template_tellers_names_and_suggestions_carry_over():
    persona = Persona(premise="Two robots sell hats.")
    old = Storyteller("main", persona)
    tell(old, 3)
    old.new_story()
    old.suggest("a unicorn")
    names = json.loads(old.save())["cast"]
    teller = ChosenTeller("main", persona, lambda: "able", old.save())
    show = Show(teller, cast=said("Bolt (a robot); Nut (a robot)."), kind=said("else.")).stories(2)
    assert [member.name for member in show.state.series.cast] == names
    assert show.passages[0].story == 2
    assert "unicorn" in show.text(2)


@pytest.mark.parametrize("saved", ['{"kind": "planner", "version": 2, "story": 6}', '{"story": 6}'])
def test_of_an_unknown_state_the_number_is_kept(saved):
    teller = ChosenTeller("main", Persona(premise=PREMISE), lambda: "able", saved)
    assert Show(teller).begun().passages[0].story == 7
