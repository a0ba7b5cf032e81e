"""Real damage to a pipeline's weights, for drills."""

from collections.abc import Callable

import torch

from stages.image.diffusion_clone import Pipeline, denoiser


def _convolutions(network: torch.nn.Module) -> list[torch.nn.Conv2d | torch.nn.Conv3d]:
    return [m for m in network.modules() if isinstance(m, torch.nn.Conv2d | torch.nn.Conv3d)]


def _inner_matrix(pipeline: Pipeline) -> torch.Tensor:
    named = [(n, p) for n, p in denoiser(pipeline).named_parameters() if p.ndim >= 2]
    # The middle of a UNet can be bypassed by its skip connections; the way up cannot.
    matrices = [p for n, p in named if "up_blocks" in n and "conv" in n] or [p for _, p in named]
    matrix: torch.Tensor = matrices[len(matrices) // 2]
    return matrix


def _random_like(weight: torch.Tensor) -> torch.Tensor:
    return torch.randn(weight.shape, generator=torch.Generator().manual_seed(0)).to(weight)


def _black_frames(pipeline: Pipeline) -> None:
    last = _convolutions(pipeline.vae.decoder)[-1]
    last.weight.zero_()
    if last.bias is not None:
        last.bias.fill_(-1)


def _noise(pipeline: Pipeline) -> None:
    """The denoiser and the VAE are scrambled. Kernels that sum to zero pass only fine detail."""
    for weight in (*denoiser(pipeline).parameters(), *pipeline.vae.decoder.parameters()):
        if weight.ndim >= 2:
            scrambled = _random_like(weight) * (1.5 / weight[0].numel()) ** 0.5
            if weight.ndim == 4 and weight.shape[-1] > 1:
                scrambled -= scrambled.mean(dim=(2, 3), keepdim=True)
            weight.copy_(scrambled)
    # A decoder with no normalising layers would let the noise fade away.
    _convolutions(pipeline.vae.decoder)[-1].weight.mul_(100)


def _nan_weights(pipeline: Pipeline) -> None:
    _inner_matrix(pipeline).fill_(torch.nan)


def _weight_drift(pipeline: Pipeline) -> None:
    matrix = _inner_matrix(pipeline)
    matrix.add_(_random_like(matrix) * 0.2 * matrix.std())


DAMAGE: dict[str, Callable[[Pipeline], None]] = {
    "black_frames": _black_frames,
    "noise": _noise,
    "nan_weights": _nan_weights,
    "weight_drift": _weight_drift,
}
