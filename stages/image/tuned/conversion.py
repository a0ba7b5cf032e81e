"""Chooses a number format for each layer of a pipeline, and swaps the layers."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from stages.image.diffusion_clone import Pipeline, networks
from stages.image.tuned.attention import use_products
from stages.image.tuned.calibration import Inputs, Layer, convertible
from stages.image.tuned.geometry import Geometry
from stages.image.tuned.layers import FloatKernel, Int8Kernel, Packed, Quantised, quantise
from stages.image.tuned.tiny_decoder import streamline
from stages.runtime.devices import has_bfloat16

_SUPPORTED = {
    "unet": ("UNet2DConditionModel",),
    "vae": ("AutoencoderTiny", "AutoencoderKL"),
    "text_encoder": ("CLIPTextModel",),
    "text_encoder_2": ("CLIPTextModelWithProjection",),
}
# Prompts and timesteps have a few huge values that bytes cannot hold, and are little work.
_CONDITIONING = re.compile(r"^text_encoder|_emb|attn2\.to_[kv]$")
_ATTENDING = re.compile(r"^unet\..*\.to_[qkv]$")
# A layer with fewer channels on one side holds latents or pixels, where every error shows.
_NARROW = 8


@dataclass(frozen=True)
class Form:
    name: str
    int8: str | None = None
    """A pattern for the names of the layers that compute in bytes."""
    half: bool = True
    """Whether the others compute in bfloat16, where the processor has it."""


EXACT = Form("onednn float32", half=False)
HALF = Form("onednn bfloat16")
INT8 = Form("onednn int8", r"unet|vae")
# For models that do not bear it everywhere. The UNet's last block and shortcuts feed its output.
_DENOISER_INT8 = Form("onednn int8 (denoiser)", r"unet")
_INNER_INT8 = Form(
    "onednn int8 (inner)", r"unet\.(down_blocks|mid_block|up_blocks\.0)(?!.*shortcut)"
)


def forms() -> list[Form]:
    half = [HALF] if has_bfloat16(torch.device("cpu")) else []
    return [EXACT, *half, _INNER_INT8, _DENOISER_INT8, INT8]


def obstacle(pipeline: Pipeline) -> str | None:
    """Why this pipeline has no tuned form."""
    if not torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        return "this build of torch has no oneDNN"
    parts = {name: type(network).__name__ for name, network in networks(pipeline).items()}
    if not {"unet", "vae"} <= parts.keys():
        return f"there is no tuned form of {type(pipeline).__name__}"
    others = [kind for name, kind in parts.items() if kind not in _SUPPORTED.get(name, ())]
    return f"there is no tuned form of {others[0]}" if others else None


@dataclass(frozen=True)
class LayerPlan:
    shape: list[int]
    computes: str
    gives: str


@dataclass(frozen=True)
class Conversion:
    plans: dict[str, LayerPlan]
    quantised: dict[str, Quantised]
    """Only the int8 layers. The others are packed from the model's own files."""


def weights_of(layer: Layer) -> tuple[Tensor, Tensor]:
    bias = torch.zeros(len(layer.weight)) if layer.bias is None else layer.bias.detach()
    return layer.weight.detach().movedim(1, -1), bias


def _plan(form: Form, reference: Pipeline, seen: dict[str, Inputs]) -> dict[str, LayerPlan]:
    floats = "bfloat16" if form.half and has_bfloat16(torch.device("cpu")) else "float32"
    plans = {}
    for name, layer in convertible(reference).items():
        if name not in seen:
            continue
        if min(layer.weight.shape[:2]) < _NARROW:
            computes = "float32"
        elif form.int8 and re.match(form.int8, name) and not _CONDITIONING.search(name):
            computes = "int8"
        else:
            computes = floats
        # Attention computes in the format of its queries, keys and values.
        gives = floats if _ATTENDING.match(name) else "float32"
        plans[name] = LayerPlan(seen[name].shape, computes, gives)
    return plans


def convert(
    wanted: list[Form],
    reference: Pipeline,
    seen: dict[str, Inputs],
    progress: Callable[[str], None],
) -> dict[Form, Conversion]:
    layers, done, conversions = convertible(reference), dict[str, Quantised](), {}
    for form in wanted:
        plans = _plan(form, reference, seen)
        names = [name for name, each in plans.items() if each.computes == "int8"]
        for name in (name for name in names if name not in done):
            progress("rounding the weights")
            done[name] = quantise(*weights_of(layers[name]), seen[name].grid(), seen[name].mean)
        conversions[form] = Conversion(plans, {name: done[name] for name in names})
    return conversions


def pack(layer: Layer, plan: LayerPlan, quantised: Quantised | None) -> Packed:
    weight, bias = weights_of(layer)
    geometry = Geometry(weight.shape, plan.shape)
    if isinstance(layer, torch.nn.Conv2d):
        geometry = Geometry(weight.shape, plan.shape, layer.stride, [*map(int, layer.padding)])
    kernel = (
        Int8Kernel(quantised, geometry)
        if quantised
        else FloatKernel(weight, bias, geometry, getattr(torch, plan.computes))
    )
    return Packed(kernel, getattr(torch, plan.gives))


def install(pipeline: Pipeline, conversion: Conversion) -> None:
    """`pipeline` is in float32. Afterwards it refers to no file."""
    layers, parts = convertible(pipeline), networks(pipeline)
    for name, each in conversion.plans.items():
        part, _, path = name.partition(".")
        parts[part].set_submodule(
            path, pack(layers.pop(name), each, conversion.quantised.get(name))
        )
    streamline(pipeline.vae)
    if any(each.gives == "bfloat16" for each in conversion.plans.values()):
        use_products(pipeline.unet)
    # One tensor left in a mapped file would keep all that was read of that file resident.
    for network in parts.values():
        for tensor in (*network.parameters(), *network.buffers()):
            tensor.data = tensor.data.clone()
