import pytest

from stages.image.protocol import ImageJob
from stages.image.sketch.scene import read_scene


def read(text, style="", seed=0):
    return read_scene(ImageJob(text, style, seed=seed))


def test_a_sentence_sets_every_part_of_the_scene():
    scene = read(
        "One AUTUMN evening, rain fell on the cliffs; Mira's fox took letters to a beacon."
    )
    assert (scene.time, scene.terrain, scene.weather) == ("dusk", "coast", "rain")
    assert (scene.season, scene.landmarks) == ("autumn", ("lighthouse",))
    assert (scene.figures, scene.letter) == (("child", "fox"), True)


def test_earlier_words_win():
    assert read("From the desert to the forest, from dawn to night").terrain == "desert"
    assert read("From the forest to the desert, from night to dawn").time == "night"


@pytest.mark.parametrize("word", ["rain", "rains", "rained", "raining", "rainy"])
def test_inflections_count(word):
    assert read(f"It {word}").weather == "rain"


def test_parts_of_words_and_look_alikes_do_not_count():
    text = "Many a knight stared at the catalogue, bearing the strain of training this season."
    scenes = [read(text, seed=seed) for seed in range(30)]
    assert all(not scene.figures and "train" not in scene.landmarks for scene in scenes)
    assert all(scene.weather != "rain" and scene.terrain != "sea" for scene in scenes)
    assert len({scene.time for scene in scenes}) == 5


def test_a_thing_brings_its_own_terrain_unless_one_is_named():
    assert read("the lighthouse").terrain == "coast"
    assert read("an owl").terrain == "forest"
    assert read("an owl in the desert").terrain == "desert"


def test_the_style_sets_the_world_when_the_scene_does_not():
    noir = read("He waited.", "film noir")
    assert (noir.mood, noir.terrain, noir.figures) == ("noir", "city", ("detective",))
    space = read("She turned the ship.", "retro science fiction")
    assert (space.landmarks, space.figures) == (("starship",), ("astronaut",))


def test_a_pronoun_is_not_a_second_figure():
    assert read("The rabbit yawned, and she slept.").figures == ("rabbit",)
