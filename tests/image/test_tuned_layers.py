import copy
import os
import subprocess
import sys

import pytest
import torch
from torch.nn import Conv2d, Linear

from stages.image.diffusion_damage import edited
from stages.image.tuned import geometry, layers, tiny_decoder
from stages.image.tuned.attention import use_products
from stages.image.tuned.calibration import Inputs
from stages.image.tuned.conversion import LayerPlan, pack, weights_of
from stages.image.tuned.layers import quantise
from stages.runtime.devices import has_bfloat16
from tests.image import pipelines

LAYERS = {
    "linear": (lambda: Linear(48, 40), (2, 50, 48)),
    "linear on vectors": (lambda: Linear(48, 40, bias=False), (60, 48)),
    "1 × 1": (lambda: Conv2d(24, 40, 1), (2, 24, 9, 14)),
    "small": (lambda: Conv2d(24, 40, 3, padding=1), (2, 24, 9, 14)),
    "small, halving": (lambda: Conv2d(24, 40, 3, stride=2), (1, 24, 9, 14)),
    "large": (lambda: Conv2d(96, 80, 3, padding=1, bias=False), (2, 96, 9, 14)),
    "large, halving": (lambda: Conv2d(96, 80, 3, stride=2, padding=1), (1, 96, 9, 14)),
}
ERRORS = {"float32": 1e-5, "int8": 0.04}
if has_bfloat16(torch.device("cpu")):
    ERRORS["bfloat16"] = 0.01


@pytest.fixture(autouse=True)
def in_several_pieces(monkeypatch):
    monkeypatch.setattr(layers, "_CHUNK", 1000)
    monkeypatch.setattr(geometry, "_BAND_BYTES", 20_000)
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def packed(layer, x, computes):
    channel = 1 if isinstance(layer, Conv2d) else x.ndim - 1
    seen = Inputs(list(x.shape), x.shape[channel])
    seen.add(x, [axis for axis in range(x.ndim) if axis != channel])
    rounded = quantise(*weights_of(layer), seen.grid(), seen.mean) if computes == "int8" else None
    return pack(layer, LayerPlan(seen.shape, computes, "float32"), rounded)


def error(ours, theirs):
    assert ours.shape == theirs.shape
    return float((ours - theirs).norm() / theirs.norm())


@pytest.mark.parametrize("computes", ERRORS)
@pytest.mark.parametrize("case", LAYERS)
def test_a_packed_layer_gives_what_the_plain_one_does(case, computes):
    make, shape = LAYERS[case]
    layer = make()
    for x in (torch.randn(shape) + 0.5, torch.randn(shape).relu()):
        ours = packed(layer, x, computes)
        assert error(ours(x), layer(x)) < ERRORS[computes]
        smaller = x[:1, :, :4, :3] if x.ndim == 4 else x[:1]
        assert error(ours(smaller), layer(smaller)) < ERRORS[computes]

        clone = copy.deepcopy(ours)
        with edited(ours) as (weight, bias):
            assert error(weight, layer.weight) < ERRORS[computes]
            weight.neg_()
            bias.neg_()
        assert error(clone(x), -layer(x)) < ERRORS[computes]


def test_one_huge_channel_does_not_flatten_the_others():
    layer, x = Linear(48, 40), torch.randn(200, 48)
    x[:, 0] *= 100
    layer.weight[:, 0] /= 100
    assert error(packed(layer, x, "int8")(x), layer(x)) < 0.15


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
@pytest.mark.parametrize("case", ["linear", "small", "large"])
def test_bytes_do_not_hide_a_bad_float(case, value):
    make, shape = LAYERS[case]
    x = torch.randn(shape)
    ours = packed(make(), x, "int8")
    x.view(-1)[-1] = value
    assert ours(x).isnan().all()


def test_int8_does_not_overflow_on_a_processor_without_vnni():
    code = """
import torch
torch.cpu.get_capabilities = lambda: {"avx2": True}
from stages.image.tuned.geometry import Geometry
from stages.image.tuned.layers import Grid, Int8Kernel, quantise
rounded = quantise(torch.ones(64, 64), torch.zeros(64), Grid(torch.ones(64), torch.zeros(64)))
kernel = Int8Kernel(rounded, Geometry((64, 64), (64, 64)))
print(round(kernel.run(torch.full((64, 64), 255.0), torch.float32).min().item()))
"""
    older = {**os.environ, "ONEDNN_MAX_CPU_ISA": "AVX2"}
    answer = subprocess.check_output([sys.executable, "-c", code], env=older, timeout=200)
    assert int(answer) == 64 * 255


def test_the_tiny_decoder_in_bands_has_no_seams(monkeypatch):
    from diffusers import AutoencoderTiny

    vae = AutoencoderTiny(decoder_block_out_channels=(16,) * 4)
    for weight in vae.decoder.parameters():
        weight.mul_(2)
    latents = torch.randn(1, 4, 21, 5)
    expected = vae.decode(latents).sample
    for name, layer in [*vae.decoder.named_modules()]:
        if isinstance(layer, Conv2d):
            plan = LayerPlan([1, layer.in_channels, 8, 8], "float32", "float32")
            vae.decoder.set_submodule(name, pack(layer, plan, None))
    monkeypatch.setattr(tiny_decoder, "_BAND_CELLS", 1)
    tiny_decoder.streamline(vae)
    bands = []
    vae.decoder.layers[-1].layers.register_forward_hook(lambda *_: bands.append(1))
    torch.testing.assert_close(vae.decode(latents).sample, expected, atol=1e-4, rtol=1e-4)
    assert len(bands) == 3


def test_attention_by_products_is_the_same_attention():
    unet, given = pipelines.small_unet(), (torch.randn(2, 4, 40, 40), 5, torch.randn(2, 7, 16))
    expected = unet(*given).sample
    use_products(unet)
    assert {type(each).__name__ for each in unet.attn_processors.values()} == {"_Products"}
    torch.testing.assert_close(unet(*given).sample, expected, atol=1e-4, rtol=1e-4)
