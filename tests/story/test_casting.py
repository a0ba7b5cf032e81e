import json
from itertools import groupby, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stages.story.persona import Persona
from stages.story.retelling import retell
from stages.story.stock import stock
from stages.story.teller import Storyteller
from stages.story.words import words
from stages.story.world import build_world
from tests.story.scripted import tell, turn


def stories(persona, turns=130):
    passages = tell(Storyteller("main", persona), turns)
    return [[*group] for _, group in groupby(passages, lambda passage: passage.story)][:-1]


def text_of(story):
    return " ".join(passage.text for passage in story)


@pytest.mark.parametrize(
    ("premise", "cast", "where"),
    [
        (
            "Pip the hedgehog and Willow the owl live in a quiet wood.",
            "Pip|Willow",
            "the quiet wood",
        ),
        ("Livia, a midwife in ancient Rome, solves poisonings.", "Livia", "ancient Rome"),
        ("Ben the badger and Mrs. Tansy mend clocks in a mill.", "Ben|Mrs. Tansy", "the mill"),
        ("An octopus called Bao shelves books in a library.", "Bao", "the library"),
        ("In 1920s Cairo, Farouk and his niece Layla hunt forgers.", "Farouk|Layla", "1920s Cairo"),
        ("Kofi is a taxi driver in Lagos. His passengers are ghosts.", "Kofi", "Lagos"),
        ("The tales of Zed, Yara and little Tom aboard a train.", "Zed|Yara|Tom", "the train"),
        ("Dr. O'Malley and McTavish, her parrot, sail to Skye.", "Dr. O'Malley|McTavish", "Skye"),
        ("On Europa, a lonely android named K-9 repairs submarines.", "K-9", "Europa"),
        ("Twins Ana and José run a cafe in Oslo.", "Ana|José", "the cafe|in Oslo"),
        ("Two sisters, Ida and Bo, explore Peru.", "Ida|Bo", "Peru"),
        ("Erik the Red and Joan of Arc share a castle.", "Erik the Red|Joan of Arc", "the castle"),
        ("A Roman cook feeds a clumsy panda in a temple.", "the cook|the panda", "the temple"),
        ("When the museum closes, a mummy called Nefi wakes.", "Nefi", "the museum"),
        ("the wizard zorbo sells hats at a market", "Zorbo", "the market"),
        ("Nell is London's best locksmith.", "Nell", "London"),
        ("Bex smuggles seeds into Orvane.", "Bex", "Orvane"),
        ("Tunis has been besieged, and Samir bakes bread.", "Samir", "Tunis"),
        ("Ida is flooded with letters in Bern.", "Ida", "Bern"),
        ("Each night, Ola turns into Grum in a barn.", "Ola|Grum", "the barn"),
    ],
)
def test_names_are_the_cast_and_places_are_not(premise, cast, where):
    world = build_world(Persona(premise=premise))
    assert "|".join(one.name for one in world.cast) == cast
    assert f"{world.places[0]}|{world.region}".rstrip("|") == where


def test_those_who_are_only_counted_get_names():
    cast = build_world(Persona(premise="Three nuns run a brewery.")).cast
    assert [(one.name in stock().womens_names, one.who) for one in cast] == [(True, "a nun")] * 3


@pytest.mark.parametrize(
    ("premise", "first", "never"),
    [
        (
            "Two robots run a bakery on the moon.",
            "robot|on the moon|the bakery",
            "snowy rainy river",
        ),
        ("Livia, a midwife in ancient Rome, solves poisonings.", "a poisoning", "station machine"),
        ("Hal mends shoes in York in 1350.", "mend a shoe", "station telescope snowy"),
        ("A knight grows turnips during a drought.", "grow a turnip", "rainy river stormy"),
        ("Bao the octopus shelves books under the sea.", "shelve a book", "windy oven kite"),
    ],
)
def test_the_premise_shapes_the_stories_and_nothing_contradicts_it(premise, first, never):
    told = stories(Persona(premise=premise), 260)
    assert all(part in text_of(told[0]) for part in first.split("|"))
    everything = " ".join(f"{p.title} {p.text} {p.scene}" for story in told for p in story)
    assert not {*never.split()} & {*words(everything)}
    assert not {*"{}[]|"} & {*everything}


def test_a_picture_keeps_to_the_climate_whatever_the_model_writes():
    teller = Storyteller("main", Persona(premise="Two robots run a bakery on the moon."))
    scenes = [p.scene for _ in range(2) for p in turn(teller, "It snowed.")[1]]
    assert all("on the moon" in scene and "snowy" not in scene for scene in scenes)


@pytest.mark.parametrize("gentle", [False, True])
def test_nobody_joins_a_cast_of_one(gentle):
    persona = Persona(cast=[{"name": "Vane"}], gentle=gentle)
    assert [one.name for one in build_world(persona).cast] == ["Vane"]
    teller, guests = Storyteller("main", persona), []
    for _ in range(12):
        story = teller._story()
        openings = [step.opening.lower() for step in story.steps]
        assert not {name.lower() for name in stock().names} & {*words(" ".join(openings))}
        assert story.friend not in openings[-1] + story.last_words.lower()
        if story.guest:
            assert openings[1].startswith(story.guest)
            guests.append(story.guest)
        else:
            assert story.friend not in " ".join(openings)
        while not any(passage.closes_story for passage in turn(teller)[1]):
            pass
    assert len(guests) > 1
    assert all(one != other for one, other in pairwise(guests))


def test_a_plot_with_a_slot_that_the_premise_cannot_fill_is_left_out():
    plots = [{"title": "Shop Talk", "beats": [{"what": "{hero} loves {working}."}]}]
    assert stories(Persona(plots=plots), 15)[0][0].title == "Shop Talk"
    idle = Persona(premise="Otto lives in a hut.", plots=plots)
    assert "Shop Talk" not in [story[0].title for story in stories(idle, 40)]


@pytest.mark.parametrize(
    ("wish", "told"),
    [
        ("The fox finds gold", "the fox found gold"),
        ("It starts to rain", "it started to rain"),
        ("can we have a unicorn please", "Mira saw a unicorn"),
        ("make it snow!", "it snowed"),
        ("what if mira loses her keys?", "Mira lost her keys"),
        ("the fox should learn to fly", "the fox learned to fly"),
        ("go to the beach", "Mira decided to go to the beach"),
        ("add a dragon who sings", "Mira saw a dragon who sang"),
        ("MORE DINOSAURS", "Mira saw dinosaurs"),
        ("the lamp doesn't work", "the lamp did not work"),
        ("Bob arrives with a cake", "Bob arrived with a cake"),
        ("thunder", "there was thunder"),
        ("asdfgh", ""),
        ("who are you?", ""),
    ],
)
def test_a_wish_becomes_a_whole_sentence(wish, told):
    assert retell(wish, "Mira", "the fox") == told


_PARTS = "Mira the a two of and , 's is in named runs robots Rome . ( who to please 雨 Dr. 9 can's"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_PARTS.split()), min_size=1, max_size=12).map(" ".join))
def test_any_words_give_a_story_and_a_suggestion(text):
    teller = Storyteller("main", Persona(premise=text))
    teller.suggest(text)
    assert tell(teller, 2)[0].opens_story


def test_a_suggestion_waits_for_the_story_to_open():
    teller = Storyteller("main", Persona())
    for _ in range(2):
        teller.suggest("a storm comes")
        assert "storm came" not in turn(teller)[0].opening
        assert "a storm came." in turn(teller)[0].opening
        while not any(passage.closes_story for passage in turn(teller)[1]):
            pass


@pytest.mark.parametrize(
    "value", ["unavailable", "Unknown", "NaN", "N/A", "null", "--", '""', "{}"]
)
def test_a_sensors_placeholder_gets_no_scene(value):
    teller = Storyteller("main", Persona())
    teller.set_fact("tide", value)
    assert not any("the tide" in turn(teller)[0].request for _ in range(6))
    teller.set_fact("tide", "0")
    assert "the tide" in turn(teller)[0].request


SAVED = json.loads(Path(__file__).with_name("saved_1acdb27.json").read_text())


@pytest.mark.parametrize("old", SAVED, ids=["recast", "cast of one"])
def test_a_story_saved_by_the_first_release_is_told_to_its_end(old):
    saved, passages = json.dumps(old["saved"]), []
    while not (passages and passages[-1].closes_story):
        teller = Storyteller("main", Persona(**old["persona"]), saved)
        passages += turn(teller)[1]
        saved = teller.save()
    assert {(p.story, p.title, p.opens_story) for p in passages} == {(1, old["title"], False)}
    assert "a storm came" in text_of(passages)
    assert "unavailable" not in text_of(passages)
    assert old["saved"]["told"][0] in json.loads(saved)["told"]


def test_another_cast_in_the_config_still_begins_a_new_story():
    teller = Storyteller("main", Persona(cast=[{"name": "Lola"}]), json.dumps(SAVED[1]["saved"]))
    assert tell(teller, 1)[0].story == 2
