import io
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from stages.backend import Context
from stages.image.checked import PROBE, Checked
from stages.image.checks import check_pixels
from stages.image.protocol import ImageJob, ImageSpec, Shot
from stages.image.sketch import Sketch
from stages.image.sketch import words as _words
from stages.image.sketch.painter import paint_scene
from stages.image.sketch.scene import Scene, read_scene
from stages.image.sketch.tables import creatures, places, things

SMALL = ImageSpec(backend="sketch", width=256, height=144)
TABLES = (_words.TIMES, _words.TERRAINS, _words.WEATHERS, _words.LANDMARKS)
KNOWN = [known.split()[0] for table in TABLES for known in table.values()]
KNOWN += [*places(), *[*creatures()][::9], *[*things()][::19], "in", "the", "two", "girl", "robot"]
COAST = Scene("day", "coast", "fog", "summer")


def paint(text, style="", seed=0):
    return Sketch(SMALL, Context()).paint(ImageJob(text, style, seed=seed))


def test_a_job_gives_the_same_720p_picture_every_time():
    spec = ImageSpec(backend="sketch")
    first, second = (Sketch(spec, Context()).paint(PROBE) for _ in range(2))
    assert (first.shape, first.dtype) == ((720, 1280, 3), np.float32)
    assert 0 <= first.min() < first.max() <= 1
    assert np.array_equal(first, second)


@pytest.mark.parametrize(
    ("size", "aspect", "shape"),
    [
        ({}, 16 / 9, (720, 1280)),
        ({}, 9 / 16, (1280, 720)),
        ({"width": 96, "height": 64}, 1, (64, 96)),
    ],
)
def test_a_picture_has_the_shape_of_the_frame_unless_a_size_is_set(size, aspect, shape):
    sketch = Sketch(ImageSpec(backend="sketch", **size), Context())
    assert sketch.paint(ImageJob("a cook in the kitchen", aspect=aspect)).shape == (*shape, 3)


@pytest.mark.parametrize("terrain", _words.TERRAINS)
def test_the_gloomiest_scenes_pass_the_checks(terrain):
    checked = Checked(Sketch(SMALL, Context()), SMALL, Context())
    place = _words.TERRAINS[terrain].split()[0]
    for weather in ("storm", "fog", "snow"):
        for style in ("noir", "pastel"):
            text = f"{place} at night, {weather}"
            assert checked.run(ImageJob(text, style)).jpeg.startswith(b"\xff\xd8")


@settings(max_examples=50)
@given(
    words=st.lists(st.sampled_from(KNOWN) | st.text(st.characters()), max_size=8),
    seed=st.integers(),
    size=st.sampled_from([(256, 144), (64, 64), (64, 512), (512, 64)]),
)
def test_any_words_seed_and_shape_give_a_picture(words, seed, size):
    spec = ImageSpec(backend="sketch", width=size[0], height=size[1])
    pixels = Sketch(spec, Context()).paint(ImageJob(" ".join(words), seed=seed))
    assert pixels.shape == (size[1], size[0], 3)
    check_pixels(pixels)


def test_seeds_give_visibly_different_pictures_of_one_scene():
    pictures = [paint("the lighthouse at sunset", seed=seed) for seed in range(8)]
    assert min(np.abs(a - b).mean() for a, b in combinations(pictures, 2)) > 0.03


def test_the_sky_follows_the_hour():
    day, sunset, night = (
        paint(f"cloudless sea, {hour}")[20:65].mean(axis=(0, 1))
        for hour in ("noon", "sunset", "midnight")
    )
    assert day[2] > day[0] and sunset[0] > sunset[2] + 0.15
    assert night.mean() < day.mean() - 0.25


def test_noir_drains_the_colour():
    plain, noir = (np.ptp(paint("city at sunset", style), axis=2).mean() for style in ("", "noir"))
    assert noir < plain / 2


@pytest.mark.parametrize("name", places())
def test_every_built_place_is_found_by_its_word_and_passes_the_checks(name):
    shot = Shot(f"the {places()[name].words.split()[0]}")
    job = ImageJob("a stormy night", "noir", shot=shot)
    assert read_scene(job).place.name == name
    check_pixels(Sketch(SMALL, Context()).paint(job))


@pytest.mark.parametrize("place", ["the kitchen", "the mountains", "the moon", "the market"])
def test_a_place_stays_as_it_is_and_another_channel_has_its_own(place):
    def foot(text, seed, world):
        job = ImageJob(f"{text}, cloudless noon", seed=seed, shot=Shot(place, world=world))
        return Sketch(SMALL, Context()).paint(job)[72:]

    here = foot("all was still", 1, "one premise")
    assert np.abs(here - foot("far from the castle", 2, "one premise")).mean() < 0.01
    assert np.abs(here - foot("all was still", 1, "another premise")).mean() > 0.02


def test_a_picture_does_not_depend_on_those_before_it():
    job = ImageJob("a cat at noon", shot=Shot("the shop", framing="close", world="first"))
    sketch = Sketch(SMALL, Context())
    fresh = sketch.paint(job)
    sketch.paint(replace(job, scene="two wizards at noon"))
    assert np.array_equal(fresh, sketch.paint(job))
    assert np.abs(fresh - sketch.paint(replace(job, scene="a cat at night"))).mean() > 0.03


def test_a_story_that_lingers_in_a_dark_room_is_not_taken_for_a_stuck_model():
    spec = ImageSpec(backend="sketch")
    checked = Checked(Sketch(spec, Context()), spec, Context())
    jobs = [ImageJob(f"night {n}", "noir", shot=Shot("the cellar")) for n in range(3)]
    small = [Image.open(io.BytesIO(checked.run(job).jpeg)).reduce(40) for job in jobs]
    assert min(np.abs(np.int16(a) - np.int16(b)).mean() for a, b in combinations(small, 2)) > 0.1


def test_the_moon_is_grey_under_a_black_sky_whatever_the_weather():
    picture = paint("a rainy morning on the moon")
    assert np.median(picture[:30]) < 0.15 < 0.4 < np.median(picture[95:110])
    assert np.ptp(picture[95:110], axis=2).mean() < 0.12


@pytest.mark.parametrize("name", _words.LANDMARKS)
def test_every_landmark_shows_above_the_captions(name):
    bare, full = (
        paint_scene(scene, random.Random(1), 256, 144)
        for scene in (COAST, replace(COAST, landmarks=(name,)))
    )
    assert (np.abs(full - bare)[:115].max(axis=2) > 0.12).sum() >= 8
