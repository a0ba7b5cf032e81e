from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from daemon.config.schema import Config
from stages.story.persona import Persona
from stages.story.stock import stock
from stages.story.teller import Storyteller
from stages.story.world import build_world
from tests.story.scripted import tell


@pytest.mark.parametrize(
    ("premise", "cast", "home"),
    [
        (Persona().premise, ["Mira", "the fox"], "the lighthouse"),
        ("Captain Imara and a robot named Bolt live on Mars.", ["Captain Imara", "Bolt"], "Mars"),
        ("A grumpy dragon runs a bakery in Paris with Tom.", ["the dragon", "Tom"], "the bakery"),
        ("Pip is a hedgehog who lives under the old oak with Jo.", ["Pip", "Jo"], "the old oak"),
    ],
)
def test_cast_and_places_come_from_the_premise(premise, cast, home):
    world = build_world(Persona(premise=premise))
    assert ([one.name for one in world.cast], world.places[0]) == (cast, home)
    assert all(one.look for one in world.cast)


def test_a_premise_that_names_nobody_gets_a_cast():
    cast = build_world(Persona(premise="Tell funny tales about pirates.")).cast
    assert [(one.name in stock().names, one.who) for one in cast] == [(True, "a pirate")] * 2


@pytest.mark.parametrize(
    "premise",
    [" ", "x", "雨の町の猫", "{hero} [a|b] (\\", "in the " + "x" * 1900, "Ab " * 600, "the a an"],
    ids=range(7),
)
def test_any_premise_gives_a_story(premise):
    assert tell(Storyteller("main", Persona(premise=premise)), 3)[0].opens_story


def test_the_premise_sets_the_sky():
    world = build_world(Persona(premise="Vane works nights in a rainy city."))
    assert (world.times, world.weather) == (("night",), ("rainy",))


def test_a_mistyped_slot_is_refused_by_name():
    with pytest.raises(ValidationError, match=r"\{heroe\} is not a slot"):
        Persona(events=[{"what": "{heroe} sneezes."}])


@pytest.mark.parametrize("name", ["bedtime", "noir", "space"])
def test_a_profile_tells_its_own_stories(name):
    path = Path(__file__).parents[2] / "configs" / f"{name}.yaml"
    persona = Config.model_validate(yaml.safe_load(path.read_text())).channels["main"]
    passages = tell(Storyteller("main", persona), 50)
    assert persona.cast[0].look in passages[0].scene
    assert {line.voice for p in passages for line in p.lines} == {None, *persona.voices()}
    endings = [passage.text for passage in passages if passage.closes_story]
    assert len(endings) >= 4
    assert all(("sleep" in text) == persona.gentle for text in endings)


def test_an_opening_names_the_weather_once():
    job = Storyteller("main", Persona(premise="Vane works nights in a rainy city.")).next_job()
    assert "the rainy city" in job.opening
    assert job.opening.count("rainy") == 1
