import numpy as np
import pytest
import torch
from torch import bfloat16, float16, float32

from stages.backend import Context, ModelSpec
from stages.image.checked import PROBE
from stages.image.diffusion import Diffusion
from stages.image.diffusion_precision import bears_float16, part_dtypes
from stages.image.protocol import ImageSpec
from stages.runtime.devices import choose_dtype, pick_dtype
from tests.image import pipelines


@pytest.mark.parametrize(
    ("precision", "safe", "has_bfloat16", "has_float16", "expected"),
    [
        ("auto", False, True, True, bfloat16),
        ("auto", False, False, True, float16),
        ("auto", False, False, False, float32),
        ("auto", True, True, True, float32),
        ("float16", False, True, False, float16),
        ("float16", True, True, True, float32),
    ],
)
def test_the_choice_of_format(precision, safe, has_bfloat16, has_float16, expected):
    chosen = choose_dtype(precision, safe=safe, bfloat16=has_bfloat16, float16=has_float16)
    assert chosen == expected


@pytest.mark.parametrize(
    ("name", "capability", "unet", "others"),
    [
        ("NVIDIA GeForce RTX 3060", (8, 6), bfloat16, bfloat16),
        ("Tesla T4", (7, 5), float16, float32),
        ("NVIDIA GeForce GTX 1660", (7, 5), float32, float32),
        ("NVIDIA GeForce GTX 1080", (6, 1), float32, float32),
    ],
)
def test_what_each_card_gets(monkeypatch, name, capability, unet, others):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: name)
    given = (ModelSpec(backend="diffusers"), Context(), torch.device("cuda:1"))
    assert pick_dtype(*given, bears_float16({"unet": {}})) == unet
    assert pick_dtype(*given, bears_float16({"transformer": {}})) == pick_dtype(*given) == others


@pytest.mark.parametrize(("recent", "expected"), [(True, bfloat16), (False, float16)])
def test_what_a_mac_gets(monkeypatch, recent, expected):
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *version: recent)
    assert pick_dtype(ModelSpec(backend="x"), Context(), torch.device("mps"), True) == expected


def test_fragile_parts_leave_float16_only():
    configs = {
        "unet": {},
        "vae": {},
        "text_encoder": {"model_type": "clip_text_model"},
        "text_encoder_2": {"model_type": "t5"},
    }
    fragile = {"vae": float32, "text_encoder_2": float32}
    assert part_dtypes(float16, configs) == {"default": float16, **fragile}
    assert part_dtypes(float16, {"vae": {"force_upcast": False}}) == {"default": float16}
    assert part_dtypes(bfloat16, configs) == {"default": bfloat16}


def test_a_pipeline_runs_with_its_t5_in_float32(tmp_path):
    pipelines.flux().save_pretrained(tmp_path)
    settings = {"device": "cpu", "precision": "float16", "steps": 1, "width": 64}
    backend = Diffusion(ImageSpec(backend="diffusers", model=str(tmp_path), **settings), Context())
    template = backend._model.template
    assert (template.text_encoder_2.dtype, template.transformer.dtype) == (float32, float16)
    assert np.isfinite(backend.paint(PROBE)).all()
