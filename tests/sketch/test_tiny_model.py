"""The committed test model, loaded by plain diffusers."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import torch
from diffusers import DiffusionPipeline

from stages.image.checks import check_pixels

FOLDER = Path(__file__).parent.parent / "models/tiny-diffusion"


@pytest.fixture(scope="module")
def paint():
    pipeline = DiffusionPipeline.from_pretrained(FOLDER)
    pipeline.set_progress_bar_config(disable=True)

    def paint(prompt, seed=0):
        return pipeline(
            f"{prompt}, storybook illustration, soft light",
            num_inference_steps=1,
            guidance_scale=0,
            generator=torch.Generator().manual_seed(seed),
            output_type="np",
        ).images[0]

    return paint


def name_sky(picture):
    red, green, blue = picture[8:30].mean(axis=(0, 1))
    if red > blue + 0.2:
        return "sunset"
    return "day" if blue > 0.7 else "night" if green > red + 0.08 else "dusk"


@pytest.mark.parametrize("hour", ["day", "sunset", "dusk", "night"])
@pytest.mark.parametrize("terrain", ["hills", "sea", "forest"])
def test_it_follows_sky_and_terrain_words(paint, hour, terrain):
    picture = paint(f"Mira looked at the {terrain} all {hour} and wondered")
    assert name_sky(picture) == hour
    # The land is nearest to what the bare word gives, under other filler and another seed.
    distances = {
        other: np.abs(picture - paint(f"{other} {hour}", seed=1))[28:].mean()
        for other in ("hills", "sea", "forest")
    }
    assert min(distances, key=distances.get) == terrain


def test_any_prompt_gives_a_smooth_picture_of_its_own(paint):
    prompts = ["", "Nobody expected the parcel.", "灯台の狐", "x" * 300, "42!", "He said nothing."]
    pictures = [paint(prompt, seed) for seed, prompt in enumerate(prompts)]
    for picture in pictures:
        assert picture.shape == (64, 64, 3)
        check_pixels(picture)
        assert np.abs(np.diff(picture, axis=1)).mean() < 0.02
    assert min(np.abs(a - b).max() for a, b in combinations(pictures, 2)) > 0.03
