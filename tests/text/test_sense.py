"""Models that are already broken when they load."""

import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from rigs.tiny_text import SMALL_MODEL, build
from stages.faults import Cause, Fault
from stages.text.local.sense import check_sense


@pytest.mark.parametrize(
    "matrix",
    ["layers.0.mlp.down_proj", "layers.1.self_attn.k_proj", "layers.1.mlp.up_proj", "embed_tokens"],
)
def test_a_copy_with_a_zeroed_matrix_is_refused_unless_it_is_meant(tiny, tmp_path, matrix):
    folder = shutil.copytree(tiny(), tmp_path / "copy")
    weights = load_file(tiny() / "model.safetensors")
    weights[f"model.{matrix}.weight"] = torch.zeros_like(weights[f"model.{matrix}.weight"])
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(Fault, match=f"senseless.*{matrix}.* all zeros") as caught:
        build(folder)
    assert caught.value.cause is Cause.UNAVAILABLE
    build(folder, options={"sense_check": False})


def test_random_weights_pass_only_as_a_toy(tiny, monkeypatch):
    build(folder := tiny())
    monkeypatch.setattr("stages.text.local.sense._LEAST_VOCABULARY", 0)
    with pytest.raises(Fault, match="cannot repeat a line"):
        build(folder)
    build(folder, options={"sense_check": False})


def test_a_real_model_passes_until_its_first_layer_is_scrambled():
    backend = build(SMALL_MODEL)
    weight = backend._template.model.model.layers[0].mlp.down_proj.weight
    weight.data = weight.flip(0)
    with pytest.raises(Fault, match="cannot repeat a line"):
        check_sense("copy", backend._template, backend._clone.engine)
