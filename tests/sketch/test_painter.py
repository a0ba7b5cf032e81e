import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stages.backend import Context
from stages.image.checked import PROBE, Checked
from stages.image.checks import check_pixels
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from stages.image.sketch import words as _words
from stages.image.sketch.painter import paint_scene
from stages.image.sketch.scene import Scene

SMALL = ImageSpec(backend="sketch", width=256, height=144)
TABLES = (_words.TIMES, _words.TERRAINS, _words.WEATHERS, _words.LANDMARKS, _words.FIGURES)
KNOWN = [known.split()[0] for table in TABLES for known in table.values()]
COAST = Scene("day", "coast", "clear", "summer")


def paint(text, style="", seed=0):
    return Sketch(SMALL, Context()).paint(ImageJob(text, style, seed=seed))


def test_a_job_gives_the_same_720p_picture_every_time():
    spec = ImageSpec(backend="sketch")
    first, second = (Sketch(spec, Context()).paint(PROBE) for _ in range(2))
    assert (first.shape, first.dtype) == ((720, 1280, 3), np.float32)
    assert 0 <= first.min() < first.max() <= 1
    assert np.array_equal(first, second)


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


@pytest.mark.parametrize(
    ("kind", "name"),
    [("landmarks", name) for name in _words.LANDMARKS]
    + [("figures", name) for name in _words.FIGURES],
)
def test_everything_that_has_a_word_shows_above_the_captions(kind, name):
    class Middling(random.Random):
        """Always the same draw, so that only the added thing differs between two pictures."""

        def random(self):
            return 0.62

        def getrandbits(self, bits):
            return 0

        def sample(self, population, count):
            return population[:count]

        def gauss(self, mean, spread):
            return mean

    bare, full = (
        paint_scene(scene, Middling(), 256, 144)
        for scene in (COAST, replace(COAST, **{kind: (name,)}))
    )
    assert (np.abs(full - bare)[:115].max(axis=2) > 0.12).sum() >= 8
