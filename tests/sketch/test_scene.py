import pytest

from stages.image.protocol import Figure, ImageJob, Shot
from stages.image.sketch.actors import read_actor
from stages.image.sketch.scene import read_scene


def read(text, style="", seed=0, **shot):
    return read_scene(ImageJob(text, style, seed=seed, shot=Shot(**shot) if shot else None))


def kinds(scene):
    return [actor.kind for actor in scene.figures]


def arts(scene):
    return "".join(thing.art for thing in scene.things)


def test_a_sentence_sets_every_part_of_the_scene():
    scene = read(
        "One AUTUMN evening, rain fell on the cliffs; the girl's fox took a letter to a beacon."
    )
    assert (scene.time, scene.terrain, scene.weather) == ("dusk", "coast", "rain")
    assert (scene.season, scene.landmarks) == ("autumn", ("lighthouse",))
    assert (kinds(scene), arts(scene)) == (["person", "fox"], "✉")


def test_earlier_words_win():
    assert read("The desert, the forest, dawn and night").terrain == "desert"
    assert read("The forest, the desert, night and dawn").time == "night"


@pytest.mark.parametrize("word", ["rain", "rains", "rained", "raining", "rainy"])
def test_inflections_count(word):
    assert read(f"It {word}").weather == "rain"


def test_parts_of_words_look_alikes_and_verbs_do_not_count():
    text = "Many stared at the catalogue. They could not bear to fish, so they watch the training."
    scenes = [read(text, seed=seed) for seed in range(30)]
    assert all(not scene.figures and not scene.things for scene in scenes)
    assert all("train" not in scene.landmarks and scene.weather != "rain" for scene in scenes)
    assert len({scene.time for scene in scenes}) > 2


def test_a_thing_brings_its_own_terrain_unless_one_is_named():
    assert read("the lighthouse").terrain == "coast"
    assert read("an owl").terrain == "forest"
    assert read("an owl in the desert").terrain == "desert"


def test_the_style_sets_the_world_when_the_scene_does_not():
    noir = read("He waited.", "film noir")
    assert (noir.mood, noir.terrain, kinds(noir)) == ("noir", "city", ["person"])
    assert read("She turned the ship.", "retro science fiction").landmarks == ("starship",)


@pytest.mark.parametrize(
    ("text", "place", "terrain"),
    [
        ("They left the forest and sat in the kitchen", "kitchen", "forest"),
        ("A school on the moon", "classroom", "space"),
        ("Inside the castle by the lake", "hall", "lake"),
        ("They stood by the lake, outside the library", None, "lake"),
        ("The castle in the mountains", None, "mountains"),
        ("In the kitchen garden", "garden", "hills"),
        ("On the ship", "deck", "sea"),
        ("At the bottom of the ocean", "underwater", "underwater"),
        ("The moon rose over the desert", None, "desert"),
    ],
)
def test_the_place_is_where_the_action_is(text, place, terrain):
    scene = read(text)
    assert (scene.place and scene.place.name, scene.terrain) == (place, terrain)


def test_the_shot_says_which_side_of_the_wall_and_the_world_what_is_beyond_it():
    assert read("", place="the lighthouse", indoors=True).place.name == "turret"
    assert read("", place="the lighthouse").landmarks == ("lighthouse",)
    assert read("", place="Quillfeather's", indoors=True).indoors
    assert read("", place="the crater", world="Two goats farm on the moon.").body == "moon"
    assert not read("", place="the field", world="A goat who loves the moon.").body


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The rabbit yawned, and she slept.", ["rabbit"]),
        ("A mouse detective met the lion tamer.", ["mouse", "person"]),
        ("Three robots and a teddy bear", ["robot", "robot", "robot", "teddy"]),
        ("A girl with a goat. The goat ran.", ["person", "goat"]),
    ],
)
def test_plain_words_give_the_figures(text, expected):
    assert kinds(read(text)) == expected


def test_a_look_describes_its_bearer_and_not_the_scene():
    look = "a snowy owl with a lantern"
    scene = read(f"{look} watching a crab, noon", who=(Figure("Robin", look),), place="the pier")
    assert (kinds(scene), arts(scene)) == (["owl", "crab"], "")
    assert scene.weather != "snow"


@pytest.mark.parametrize(
    ("name", "indoors", "world", "place"),
    [
        ("at the barber shop", True, "", "barber"),
        ("at the train station", False, "", "platform"),
        ("at the street where the school stands", None, "", "street"),
        ("at the town square", True, "", "square"),
        ("at the bakery", False, "", "shopfront"),
        ("at the bridge", False, "", "bridge"),
        ("at the bridge", True, "", "spaceship"),
        ("at the control room", True, "Ola lives in a submarine.", "submarine"),
        ("at the back room", True, "Ola is a librarian.", "library"),
        ("at Quillhaven", False, "", "square"),
        ("at the old tractor", False, "", "spot"),
        ("at the nurses' station", True, "", "ward"),
        ("at the repair bay", True, "", "workshop"),
        ("at the bridge", True, "A generation ship is far from home.", "spaceship"),
        ("at the tide pools", False, "", "beach"),
    ],
)
def test_a_place_is_read_from_its_name_and_then_from_the_premise(name, indoors, world, place):
    assert read("", place=name, indoors=indoors, world=world).place.name == place


def test_each_figure_acts_what_the_narration_says_of_them():
    who = (Figure("Ada", "a heron"), Figure("Dr. Bo", "a man"))
    ada, bo = read("", who=who, told="Bo sat down. He wept. Ada laughed at Bo.").figures
    assert (ada.pose, ada.face, bo.pose, bo.face) == ("", "glad", "sit", "sad")


def test_the_things_are_those_that_are_there():
    told = "Rose held a green kite, bright as a diamond. The Pearl was late."
    scene = read("Rose waits", who=(Figure("Rose", "a girl"),), things=("bag of nuts",), told=told)
    assert [(thing.art, thing.colour) for thing in scene.things] == [("🌰", ""), ("🪁", "58a060")]


@pytest.mark.parametrize(
    ("look", "kind", "trait", "value"),
    [
        ("a witch with a broom, a wart, and a toad on her hat", "person", "sex", "female"),
        ("a middle-aged man", "person", "age", None),
        ("her patient grandfather in a yellow coat", "person", "sex", "male"),
        ("freckles and boots. His little sister", "person", "sex", "female"),
        ("her dog", "dog", "sex", None),
        ("his hair is red", "person", "sex", "male"),
        ("a pirate, her parrot on one arm", "person", "sex", "female"),
        ("a horse with a glossy black coat", "horse", "fur", "3c3846"),
        ("a hare in a black coat", "rabbit", "coat", "3c3846"),
        ("a man in a straw hat", "person", "hat", "straw"),
        ("an older man with a grey moustache", "person", "hair", "a4acb8"),
        ("a teenage girl", "person", "age", "teen"),
        ("a robot with a silver body", "robot", "coat", "a4acb8"),
        ("an artificial intelligence", "robot", "made", "metal"),
        ("a sea lion in a bow tie", "seal", "neck", "bow"),
        ("a red kettle with a whistle", "kettle", "fur", "d4483e"),
        ("a red scarf", "person", "neck", "scarf"),
        ("a big lantern. a miner", "person", "hat", "hard"),
    ],
)
def test_a_look_is_not_read_word_by_word(look, kind, trait, value):
    actor = read_actor(Figure("Ode", look), "")
    assert (actor.kind, actor.traits.get(trait)) == (kind, value)


def test_the_open_moon_has_no_shop_on_it():
    scene = read("", place="the lunar surface", indoors=False, world="A bakery on the moon.")
    assert (scene.place, scene.body) == (None, "moon")


def test_someone_who_is_only_named_is_of_the_kind_that_the_story_is_about():
    def kind(name, world):
        return read_actor(Figure(name), world).kind

    assert kind("Tuck", "A family of beavers builds a dam.") == "beaver"
    assert kind("the farmer", "A family of beavers builds a dam.") == "person"
    assert kind("Tuck", "A cat runs a hotel.") == kind("Tuck", "A girl keeps bees.") == "person"


def test_another_word_for_someone_brings_no_second_figure():
    who = (Figure("Max", "a ghostly dog"),)
    assert kinds(read("The ghost met a cat", who=who, place="the pier")) == ["dog", "cat"]


def test_what_someone_does_is_not_a_thing():
    assert not read("Ada watches", who=(Figure("Ada", "a girl"),), place="the pier").things


def test_what_someone_wears_is_not_also_lying_about():
    assert arts(read("A man in a red cap and a coat found a bell.")) == "🔔"


def test_a_look_is_followed():
    look = "a stout old man with a cat, dark skin, glasses, a green robe and a red cap"
    actor = read_actor(Figure("Ode", look), "")
    wanted = {"build": "stout", "age": "old", "skin": "744830", "glasses": "round"}
    wanted |= {"outfit": "robe", "coat": "58a060", "hat": "cap", "cloth": "d4483e"}
    assert actor.kind == "person" and wanted.items() <= actor.traits.items()
