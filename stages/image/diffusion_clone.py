"""A clone of a diffusers pipeline: it shares the template's weights and owns all the rest."""

import copy
import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch

from stages.backend import Floats
from stages.faults import Cause, Fault
from stages.image.diffusion_offload import Lender, Offload
from stages.image.tuned.layers import Packed

Pipeline = Any
"""diffusers has a class for each family of models, and they share no interface."""

_LONGEST_PROMPT = 512


def networks(pipeline: Pipeline) -> dict[str, torch.nn.Module]:
    parts = pipeline.components.items()
    return {name: part for name, part in parts if isinstance(part, torch.nn.Module)}


def denoiser(pipeline: Pipeline) -> Any:
    parts = networks(pipeline)
    return parts.get("unet") or parts.get("transformer")


def _require_finite(values: torch.Tensor, name: str, what: str) -> None:
    if not torch.isfinite(values).all():
        raise Fault(name, f"{what} NaN or infinite values", Cause.NUMERIC)


def _guard(vae: Any) -> None:
    """Look at both sides of the VAE. The pipeline's own clamping would hide an infinity."""
    decode = vae.decode

    def guarded(latents: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        _require_finite(latents, "nan_latents", "the latents have")
        result = decode(latents.to(vae.dtype), *args, **kwargs)
        _require_finite(result[0], "nan_pixels", "the VAE gave")
        return result

    vae.decode = guarded
    # Some pipelines convert the VAE to the latents' precision, and its weights are shared.
    vae.to = lambda *args, **kwargs: vae


def _pin_device(pipeline: Pipeline, device: torch.device) -> None:
    """Each call would search all layers for the offloading of diffusers, which we never use."""
    kind = type(pipeline)
    pinned = {"_execution_device": device, "device": device, "__module__": kind.__module__}
    pipeline.__class__ = type(kind.__name__, (kind,), pinned)


def _convolve_few_cells(layer: torch.nn.Conv2d, cells: torch.Tensor) -> torch.Tensor:
    """A CPU convolution first rearranges its weights, which on a tiny input is most of the work."""
    size = cells.shape[-1]
    plain = layer.groups == 1 and layer.padding_mode == "zeros" and layer.bias is not None
    if not plain or isinstance(layer.padding, str) or size > 8 or cells.shape[-2] != size:
        return torch.nn.Conv2d.forward(layer, cells)
    patches = torch.nn.functional.unfold(
        cells, layer.kernel_size, layer.dilation, layer.padding, layer.stride
    )
    sums = torch.nn.functional.linear(patches.mT.contiguous(), layer.weight.flatten(1), layer.bias)
    return sums.mT.reshape(len(cells), layer.out_channels, math.isqrt(patches.shape[-1]), -1)


class Clone:
    def __init__(
        self,
        template: Pipeline,
        progress: Callable[[str], None],
        device: torch.device | None = None,
        offload: Offload = "off",
        tokens: int | None = None,
    ) -> None:
        shared = {
            id(tensor): tensor
            for network in networks(template).values()
            for tensor in (*network.parameters(), *network.buffers())
        }
        self.pipeline = copy.deepcopy(template, shared)
        self._device = device or template.device
        _pin_device(self.pipeline, self._device)
        lent = () if offload == "off" else networks(self.pipeline).values()
        self._lender = Lender(lent, offload, self._device)
        self._layers = [
            layer
            for network in networks(self.pipeline).values()
            for layer in network.modules()
            if isinstance(layer, torch.nn.Linear | torch.nn.Conv2d | Packed)
        ]
        self._parameters = inspect.signature(self.pipeline.__call__).parameters
        parts = self.pipeline.components.items()
        self._tokenizers = [part for name, part in parts if part and name.startswith("tokenizer")]
        # A tokenizer with no stated limit reports a huge one.
        stated = getattr(self._parameters.get("max_sequence_length"), "default", None)
        self._limit = min(tokens or stated or _LONGEST_PROMPT, _LONGEST_PROMPT)
        # On the CPU, so that a seed gives the same noise on every device.
        self._generator = torch.Generator("cpu")
        if (vae := getattr(self.pipeline, "vae", None)) is not None:
            _guard(vae)
        if (network := denoiser(self.pipeline)) is not None:
            # Not every pipeline takes a callback, but each calls its denoiser once a step.
            network.register_forward_hook(lambda *_: progress("took a step"))

    def fits(self, prompt: str) -> bool:
        return all(
            len(each(prompt, verbose=False).input_ids) <= min(each.model_max_length, self._limit)
            for each in self._tokenizers
        )

    def call(self, prompt: str, seed: int, **wanted: object) -> Floats:
        """Pass on those of `wanted` that are set and that this pipeline knows."""
        known = {k: v for k, v in wanted.items() if v is not None and k in self._parameters}
        generator = self._generator.manual_seed(seed % 2**63)
        with torch.inference_mode(), ExitStack() as stack:
            stack.callback(self._lender.take_back)
            result = self.pipeline(prompt=prompt, generator=generator, output_type="np", **known)
        for flags in ("nsfw_content_detected", "nsfw_detected"):
            if any(getattr(result, flags, None) or ()):
                raise Fault("filtered", "the safety checker withheld the picture", Cause.FILTERED)
        pixels: Floats = result.images[0]
        return pixels

    @contextmanager
    def short_prompts(self, tokens: int | None) -> Iterator[None]:
        """Pipelines pad every prompt to the tokenizer's limit, which is most of a canary's work."""
        with ExitStack() as stack:
            for each in self._tokenizers if tokens else ():
                stack.callback(setattr, each, "model_max_length", each.model_max_length)
                each.model_max_length = tokens
            yield

    @contextmanager
    def recording(self) -> Iterator[list[Floats]]:
        """Collect what the text encoders and the denoiser give, then each layer's strength.

        The strengths show a zeroed matrix that barely moves this one picture.
        """
        seen: list[Floats] = []
        strengths: list[torch.Tensor] = []

        def record(network: object, inputs: object, output: Any) -> None:
            first = output if isinstance(output, torch.Tensor) else output[0]
            seen.append(first.float().cpu().numpy().flatten())

        def weigh(forward: Callable[..., torch.Tensor], *args: Any) -> torch.Tensor:
            output = forward(*args)
            strengths.append(torch.linalg.vector_norm(output.float()))
            return output

        with ExitStack() as stack:
            for network in networks(self.pipeline).values():
                stack.callback(network.register_forward_hook(record).remove)
            # Not hooks: hundreds of them would be a good part of a tuned canary's time.
            for layer in self._layers:
                forward = layer.forward
                if type(layer) is torch.nn.Conv2d and self._device.type == "cpu":
                    forward = partial(_convolve_few_cells, layer)
                vars(layer)["forward"] = partial(weigh, forward)
                stack.callback(vars(layer).pop, "forward")
            yield seen
        if strengths:
            seen.append(np.log(torch.stack(strengths).cpu().numpy() + 1e-6))
