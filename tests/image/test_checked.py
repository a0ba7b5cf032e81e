import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import cbook
from PIL import Image

from stages.backend import Context
from stages.faults import Cause
from stages.image.checked import PROBE, Checked
from stages.image.checks import check_pixels
from stages.image.prompts import build_prompt
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from tests.image.samples import BROKEN, GOOD, blobs, landscape, rgb, through_jpeg, to_floats
from tests.remote.servers import fault_of


def made(make, side):
    return make(side, np.random.default_rng(0)).astype(np.float32)


class Stuck:
    def __init__(self, pixels):
        self.pixels = pixels

    def paint(self, job):
        return self.pixels


def checked(pixels):
    return Checked(Stuck(pixels), ImageSpec(backend="fake"), Context())


@pytest.mark.parametrize("case", GOOD)
def test_hard_pictures_pass(case):
    for pixels in (made(GOOD[case], 64), through_jpeg(made(GOOD[case], 256))):
        assert checked(pixels).run(PROBE).jpeg


@pytest.mark.parametrize("case", BROKEN)
def test_broken_pictures_are_refused(case):
    name, make = BROKEN[case]
    for pixels in (made(make, 64), through_jpeg(made(make, 256))):
        assert fault_of(checked(pixels).run, PROBE).name == name


def test_the_checks_hold_at_1024_pixels():
    for case in ("few stars", "night", "sand"):
        check_pixels(made(GOOD[case], 1024))
    for case in ("muddy blobs", "black half"):
        assert fault_of(check_pixels, made(BROKEN[case][1], 1024)).name == BROKEN[case][0]
    coarse = made(lambda side, rng: blobs(side, rng, cell=16), 1024)
    assert fault_of(check_pixels, coarse).name == "noise"


def test_grey_latent_noise_is_refused():
    assert fault_of(check_pixels, rgb(made(blobs, 256)[..., 0])).name == "noise"


@pytest.mark.parametrize("side", [64, 512])
def test_a_photograph_passes_in_the_dark_and_in_fog(side):
    with cbook.get_sample_data("grace_hopper.jpg") as file:
        photograph = to_floats(Image.open(file).resize((side, side)))
    for pixels in (photograph, photograph * 0.08, 0.7 + photograph * 0.1):
        assert checked(pixels).run(PROBE).jpeg


@pytest.mark.parametrize("scene", ["stars in space", "fog at night", "a blizzard", "a dark cave"])
def test_sketches_pass(scene):
    for side in (64, 256):
        spec = ImageSpec(backend="sketch", width=side, height=side)
        picture = Checked(Sketch(spec, Context()), spec, Context()).run(ImageJob(scene))
        assert picture.backend == "sketch"
        assert Image.open(io.BytesIO(picture.jpeg), formats=["JPEG"]).size == (side, side)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_one_bad_float_is_seen_before_rounding(value):
    pixels = made(landscape, 64)
    pixels[3, 4, 1] = value
    assert fault_of(checked(pixels).run, PROBE).cause is Cause.NUMERIC


def test_a_refused_picture_is_kept_small_with_its_nan_in_black():
    pixels = np.full((512, 768, 3), 0.8, np.float32)
    pixels[:, :384, 1] = np.nan
    rejected = fault_of(checked(pixels).run, PROBE).rejected
    picture = Image.open(io.BytesIO(rejected.content), formats=["JPEG"])
    assert (rejected.media_type, picture.size) == ("image/jpeg", (384, 256))
    assert np.asarray(picture)[:, :180].max() < 5
    assert np.asarray(picture)[:, 204:].min() > 198


def test_what_is_no_picture_is_not_kept():
    for wrong in (np.zeros(5), np.zeros((0, 0, 3)), np.zeros((3, 64, 64))):
        assert fault_of(checked(wrong).run, PROBE).rejected is None


def test_wrong_ranges_and_shapes_are_refused():
    pixels = made(landscape, 64)
    assert fault_of(check_pixels, pixels * 255).name == "overflow"
    for wrong in (pixels[0], pixels[:1], pixels.transpose(2, 0, 1)):
        assert fault_of(check_pixels, wrong).name == "bad_format"


def test_the_same_picture_is_a_fault_only_for_another_prompt():
    stuck = checked(made(landscape, 64))
    assert stuck.run(PROBE) == stuck.run(PROBE) == stuck.run(ImageJob(PROBE.scene, seed=9))
    assert fault_of(stuck.run, ImageJob("a fox in the snow")).name == "same_picture"


def test_a_stuck_model_fails_the_probe_too():
    stuck = checked(made(landscape, 64))
    stuck.run(ImageJob("a fox in the snow"))
    assert fault_of(stuck.run, PROBE).name == "same_picture"


@given(st.text(), st.text(), st.integers(10, 60))
def test_a_prompt_always_fits(scene, style, limit):
    assert len(build_prompt(ImageJob(scene, style), lambda text: len(text) <= limit)) <= limit


def test_a_long_style_leaves_room_for_the_scene():
    prompt = build_prompt(ImageJob("a red fox " * 9, "oil paint " * 9), lambda t: len(t) <= 40)
    assert prompt == "a red fox a red fox, oil paint oil paint"
