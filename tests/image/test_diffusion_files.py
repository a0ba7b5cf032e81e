import json
import shutil
import subprocess
import sys
from fnmatch import fnmatch

import pytest

from stages.faults import Cause
from stages.image import diffusion_files
from stages.image.diffusion_files import find_files
from stages.image.protocol import ImageSpec
from tests.remote.servers import fault_of

INDEX = {"_class_name": "P", "unet": ["diffusers", "U"], "tokenizer": ["t", "T"], "x": [None, None]}
NEEDED = {"model_index.json", "unet/config.json", "tokenizer/merges.txt"}
WEIGHTS = ["unet/model.safetensors", "unet/model.fp16.safetensors", "unet/model.bin"]


def write(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(INDEX))
    return folder


def files(model, **settings):
    return find_files(ImageSpec(backend="diffusers", model=str(model), **settings), print)


@pytest.mark.parametrize("first", range(3))
def test_only_one_form_of_the_needed_weights_is_downloaded(first, tmp_path, monkeypatch):
    extras = ["whole.safetensors", "vae_large/config.json", "unet/model.non_ema.bin", "x/a.json"]
    repository = [*NEEDED, *WEIGHTS[first:], *extras]

    def download(name, allow, progress, ignore=()):
        wanted = [each for each in repository if any(fnmatch(each, p) for p in allow)]
        return write(tmp_path, (e for e in wanted if not any(fnmatch(e, p) for p in ignore)))

    monkeypatch.setattr(diffusion_files, "find_model", download)
    assert files("someone/model").variant == ("fp16" if first == 1 else None)
    fetched = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")}
    assert fetched == {*NEEDED, WEIGHTS[first]}


def test_settings_come_from_the_spec_the_table_or_the_folder(tmp_path):
    folder = write(tmp_path / "mine", [*NEEDED, WEIGHTS[0]])
    assert files(folder).recipe.steps is None
    (folder / "storycast.json").write_text('{"steps": 3,\r\n"guidance": 2}', "utf-16")
    recipe = files(folder, guidance=0).recipe
    assert (recipe.steps, recipe.guidance) == (3, 0)
    known = files(shutil.copytree(folder, tmp_path / "LCM_Dreamshaper_v7")).recipe
    assert (known.steps, known.guidance) == (4, 8)
    (folder / "storycast.json").write_text('{"stpes": 3}')
    assert "storycast.json: stpes" in fault_of(files, folder).detail


@pytest.mark.parametrize(("names", "words"), [((), "model_index.json"), (NEEDED, "no weights")])
def test_an_incomplete_folder_is_named(names, words, tmp_path):
    fault = fault_of(files, write(tmp_path, names))
    assert fault.cause is Cause.UNAVAILABLE
    assert words in fault.detail


def test_a_missing_model_fails_before_torch_is_imported():
    code = """
import sys
from stages.image.diffusion import Context, Diffusion, ImageSpec
try:
    Diffusion(ImageSpec(backend="diffusers", model="nobody/nothing"), Context())
except Exception as fault:
    print("torch" in sys.modules, fault)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.startswith("False model_missing: nobody/nothing could not be downloaded")
