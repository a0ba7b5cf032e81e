"""Real damage to a pipeline's weights, for drills."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch.nn import Conv2d, Conv3d, Linear

from stages.image.diffusion_clone import Pipeline, denoiser
from stages.image.tuned.layers import Packed
from stages.runtime.hub import Progress

_Layer = Linear | Conv2d | Conv3d | Packed


def _layers(network: torch.nn.Module) -> dict[str, _Layer]:
    return {name: each for name, each in network.named_modules() if isinstance(each, _Layer)}


@contextmanager
def edited(layer: _Layer) -> Iterator[tuple[torch.Tensor, torch.Tensor | None]]:
    """The weight and the bias, to change in place."""
    if isinstance(layer, Packed):
        weight, bias = layer.kernel.read()
        yield weight.movedim(-1, 1), bias
        layer.kernel.write(weight, bias)
    else:
        yield layer.weight, layer.bias


def _last_layer(pipeline: Pipeline) -> _Layer:
    return [*_layers(pipeline.vae.decoder).values()][-1]


def _inner_layer(pipeline: Pipeline) -> _Layer:
    named = _layers(denoiser(pipeline))
    # The middle of a UNet can be bypassed by its skip connections; the way up cannot.
    way_up = [each for name, each in named.items() if "up_blocks" in name and "conv" in name]
    layers = way_up or [*named.values()]
    return layers[len(layers) // 2]


def _random_like(weight: torch.Tensor) -> torch.Tensor:
    return torch.randn(weight.shape, generator=torch.Generator().manual_seed(0)).to(weight)


def _black_frames(pipeline: Pipeline, progress: Progress) -> None:
    with edited(_last_layer(pipeline)) as (weight, bias):
        weight.zero_()
        if bias is not None:
            bias.fill_(-1)


def _noise(pipeline: Pipeline, progress: Progress) -> None:
    """The denoiser and the VAE are scrambled. Kernels that sum to zero pass only fine detail."""
    for network in (denoiser(pipeline), pipeline.vae.decoder):
        for layer in _layers(network).values():
            # All of them take longer than several pictures, which would pass for a hang.
            progress("scrambled a layer")
            with edited(layer) as (weight, _):
                scrambled = _random_like(weight) * (1.5 / weight[0].numel()) ** 0.5
                if weight.ndim == 4 and weight.shape[-1] > 1:
                    scrambled -= scrambled.mean(dim=(2, 3), keepdim=True)
                weight.copy_(scrambled)
    # A decoder with no normalising layers would let the noise fade away.
    with edited(_last_layer(pipeline)) as (weight, _):
        weight.mul_(100)


def _nan_weights(pipeline: Pipeline, progress: Progress) -> None:
    with edited(_inner_layer(pipeline)) as (weight, _):
        weight.fill_(torch.nan)


def _weight_drift(pipeline: Pipeline, progress: Progress) -> None:
    with edited(_inner_layer(pipeline)) as (weight, _):
        weight.add_(_random_like(weight) * 0.2 * weight.std())


DAMAGE: dict[str, Callable[[Pipeline, Progress], None]] = {
    "black_frames": _black_frames,
    "noise": _noise,
    "nan_weights": _nan_weights,
    "weight_drift": _weight_drift,
}
