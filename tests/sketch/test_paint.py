"""`storycast paint`, and the user's own art in a config."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from daemon.cli import main
from rigs.network import ROOT
from stages.image import artwork

CONFIG = """
state_dir: ./state
models:
  text: [{backend: openai, url: "http://127.0.0.1:9/v1", model: absent}]
  image: [{backend: sketch, width: 256, height: 144}]
channels:
  main:
    cast: [{name: Bao, who: an octopus, picture: ./bao.png}]
    backdrops: [{place: the depot, picture: ./depot.png}]
"""


@pytest.fixture
def config(tmp_path):
    Image.new("RGB", (40, 60), "red").save(tmp_path / "bao.png")
    Image.radial_gradient("L").convert("RGB").save(tmp_path / "depot.png")
    (tmp_path / "c.yaml").write_text(CONFIG)
    return tmp_path / "c.yaml"


def test_a_scene_is_painted_with_the_channels_own_art(config):
    out = config.with_name("out.png")
    words = ["paint", "-c", config, "Bao waits at the depot at noon.", "-o", out]
    done = subprocess.run(
        [sys.executable, "-m", "daemon", *words], cwd=ROOT, capture_output=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    pixels = np.asarray(Image.open(out), int)
    assert pixels.shape == (144, 256, 3)
    assert pixels[90, 128, 0] > pixels[90, 128, 1] + 150
    assert np.ptp(pixels[:30], axis=2).max() < 12
    assert not config.with_name("state").exists()


@pytest.mark.parametrize(
    ("scene", "name", "said"),
    [
        (" ", "a.png", "SCENE"),
        ("a fox", "a.gif", "must end in"),
        ("a fox", "no/a.png", "no folder"),
    ],
)
def test_a_bad_request_is_refused_before_a_model_loads(config, scene, name, said):
    words = ["paint", "-c", config, scene, "-o", config.parent / name]
    done = subprocess.run(
        [sys.executable, "-m", "daemon", *words], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 2 and said in done.stderr


SPOILED = {
    "there is no file": lambda file: file.unlink(),
    "not a PNG, JPEG or WebP": lambda file: file.write_text("<svg/>"),
    "cannot be read": lambda file: file.write_bytes(file.read_bytes()[:60]),
    "wholly transparent": lambda file: Image.new("RGBA", (9, 9)).save(file),
    "25,000,000 pixels": lambda file: Image.new("1", (5001, 5000)).save(file),
    "20 MB": lambda file: file.write_bytes(bytes(artwork.MAX_BYTES + 1)),
}


@pytest.mark.parametrize("said", SPOILED)
def test_check_names_the_key_and_what_is_wrong_with_its_picture(config, capsys, said):
    SPOILED[said](config.with_name("bao.png"))
    assert main(["check", "-c", str(config)]) == 2
    error = capsys.readouterr().err
    assert said in error and "picture" in error and "bao.png" in error


def test_pictures_are_read_as_cameras_and_scanners_save_them(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("CMYK", (60, 20)).save(tmp_path / "photo.jpg", exif=turned)
    assert artwork.read_artwork(tmp_path / "photo.jpg").size == (20, 60)
    Image.fromarray(np.full((8, 8), 32896, np.uint16)).save(tmp_path / "scan.png")
    assert artwork.read_artwork(tmp_path / "scan.png").getpixel((4, 4)) == (128, 128, 128, 255)
