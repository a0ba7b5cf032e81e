"""Convolutions and linear layers on torch's oneDNN kernels, with their weights packed once.

Layers take and give float32 whatever they compute in. A one-step model multiplies the error of its
denoiser's output by about 15, so what lies between the layers keeps its full precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor

_FLOAT, _INT8 = torch.ops.mkldnn, torch.ops.onednn
# Values quantised at a time, so that the steps between stay in the processor's cache.
_CHUNK = 2**17


@dataclass(frozen=True)
class Geometry:
    shape: Sequence[int]
    """Of the usual input. Any other works too, but the weights are laid out for this one."""
    stride: Sequence[int] = ()
    """Empty for a linear layer."""
    padding: Sequence[int] = ()

    @property
    def rows(self) -> int:
        return torch.Size(self.shape[:-1]).numel()


class Grid(NamedTuple):
    """Byte `b` of an input channel stands for `step × (b − zero)`."""

    step: Tensor
    zero: Tensor


class Quantised(NamedTuple):
    """Weights for inputs on a grid, whose steps and zeros are folded into the other three."""

    weight: Tensor
    scale: Tensor
    bias: Tensor
    step: Tensor
    zero: Tensor


def _along(values: Tensor, weight: Tensor, axis: int) -> Tensor:
    return values.view([-1 if each == axis else 1 for each in range(weight.ndim)])


def _response(weight: Tensor, channels: Tensor) -> Tensor:
    """What each output gets from an input that is the same everywhere."""
    return (weight * _along(channels, weight, 1)).flatten(1).sum(1, dtype=torch.float64).float()


def _weight_levels() -> int:
    """Without VNNI, x86 adds pairs of products in 16 bits, which full weights overflow."""
    able = torch.cpu.get_capabilities()
    return 127 if able.get("avx512_vnni") or able.get("avx_vnni") or "avx2" not in able else 63


def quantise(weight: Tensor, bias: Tensor, grid: Grid, mean: Tensor | None = None) -> Quantised:
    """With the inputs' `mean`, the bias makes up for the average error of the rounded weights."""
    folded = weight * _along(grid.step, weight, 1)
    scale = (folded.flatten(1).abs().amax(1) / _weight_levels()).clamp_min(1e-20)
    whole = (folded / _along(scale, weight, 0)).round_().nan_to_num_()
    bias = bias - scale * _response(whole, grid.zero)
    if mean is not None:
        bias += _response(weight, mean) - scale * _response(whole, mean / grid.step)
    return Quantised(whole.to(torch.int8), scale, bias, *grid)


class FloatKernel:
    def __init__(
        self, weight: Tensor, bias: Tensor, geometry: Geometry, dtype: torch.dtype
    ) -> None:
        self._geometry, self.dtype = geometry, dtype
        self.write(weight, bias)

    def write(self, weight: Tensor, bias: Tensor) -> None:
        at, weight = self._geometry, weight.to(self.dtype)
        self._bias = bias.to(self.dtype, copy=True)
        if at.stride:
            self._weight = _FLOAT._reorder_convolution_weight(
                weight, at.padding, at.stride, [1, 1], 1, at.shape
            )
        else:
            self._weight = _FLOAT._reorder_linear_weight(weight, at.rows)

    def read(self) -> tuple[Tensor, Tensor]:
        """A copy of the weight and the bias, as floats."""
        return self._weight.to_dense().float(), self._bias.to(torch.float32, copy=True)

    def run(self, x: Tensor, out: torch.dtype, then: str = "none") -> Tensor:
        at = self._geometry
        y: Tensor
        if at.stride:
            x = x.to(self.dtype).contiguous(memory_format=torch.channels_last)
            y = _FLOAT._convolution_pointwise(
                x, self._weight, self._bias, at.padding, at.stride, [1, 1], 1, then, [], ""
            )
        else:
            y = _FLOAT._linear_pointwise(x.to(self.dtype), self._weight, self._bias, then, [], "")
        return y.to(out)


class Int8Kernel:
    """oneDNN is told of no zero point: for one, it would sum up all weights again on each call."""

    def __init__(self, quantised: Quantised, geometry: Geometry) -> None:
        self._geometry = geometry
        self.grid = Grid(quantised.step.clone(), quantised.zero.clone())
        self._per_step = 1 / self.grid.step
        # The cast to bytes cuts fractions off, so half a step makes it round.
        self._offset = self.grid.zero + 0.5
        # oneDNN pads with byte 0. Where that does not stand for 0, the rim is added here.
        self._rim = geometry.padding if any(geometry.padding) and self.grid.zero.any() else ()
        self._padding = [0, 0] if self._rim else geometry.padding
        self._zero_bytes = self.grid.zero.to(torch.uint8)
        self._no_zero = torch.zeros(len(quantised.scale), dtype=torch.long)
        self._pack(quantised)

    def _pack(self, quantised: Quantised) -> None:
        at = self._geometry
        self._scale, self._bias = quantised.scale.clone(), quantised.bias.clone()
        if at.stride:
            down, across = self._rim or (0, 0)
            shape = [*at.shape[:2], at.shape[2] + 2 * down, at.shape[3] + 2 * across]
            self._weight = _INT8.qconv_prepack(
                quantised.weight, self._scale, 1.0, 0, at.stride, self._padding, [1, 1], 1, shape
            )
        else:
            self._weight = _INT8.qlinear_prepack(quantised.weight, [at.rows, at.shape[-1]])

    def write(self, weight: Tensor, bias: Tensor) -> None:
        self._pack(quantise(weight, bias, self.grid))

    def read(self) -> tuple[Tensor, Tensor]:
        whole = self._weight.to_dense().float()
        whole = whole if self._geometry.stride else whole.T
        weight = whole * _along(self._scale, whole, 0) / _along(self.grid.step, whole, 1)
        return weight, self._bias + self._scale * _response(whole, self.grid.zero)

    def _fill(self, target: Tensor, x: Tensor) -> Tensor:
        """Channels come last in both. Returns a sum over all that was read."""
        if x.numel() > _CHUNK and (half := x.shape[1] // 2):
            first = self._fill(target[:, :half], x[:, :half])
            return first + self._fill(target[:, half:], x[:, half:])
        steps = torch.addcmul(self._offset, x, self._per_step)
        total = steps.sum()
        target.copy_(steps.clamp_(0, 255))
        return total

    def _to_bytes(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if not self._geometry.stride:
            cells = torch.empty(x.shape, dtype=torch.uint8)
            width = x.shape[-1]
            return cells, self._fill(cells.view(1, -1, width), x.reshape(1, -1, width))
        batch, channels, height, width = x.shape
        down, across = self._rim or (0, 0)
        shape = (batch, height + 2 * down, width + 2 * across, channels)
        cells = inside = torch.empty(shape, dtype=torch.uint8)
        if self._rim:
            inside = cells.copy_(self._zero_bytes)[:, down : down + height, across : across + width]
        return cells.permute(0, 3, 1, 2), self._fill(inside, x.permute(0, 2, 3, 1))

    def run(self, x: Tensor, out: torch.dtype, onto: Grid | None = None) -> Tensor:
        """With `onto`, a grid with no zeros, the result is rectified and given as its bytes."""
        scale, bias, stride = self._scale, self._bias, self._geometry.stride
        if x.dtype != torch.uint8:
            x, total = self._to_bytes(x)
            # Bytes cannot hold NaN or infinity. Times 0 they are NaN, and reach the checks so.
            bias = bias.add(total, alpha=0)
        if onto:
            scale, bias = scale / onto.step, bias / onto.step
        given = (x, 1.0, 0, self._weight, scale, self._no_zero, bias)
        result = (1.0, 0, None, "relu", [], "") if onto else (1.0, 0, out, "none", [], "")
        y: Tensor
        if stride:
            y = _INT8.qconv_pointwise(*given, stride, self._padding, [1, 1], 1, *result)
        else:
            y = _INT8.qlinear_pointwise(*given, *result)
        return y


class Packed(torch.nn.Module):
    """Takes the place of a `Conv2d` or a `Linear`. Its clones share its kernel."""

    def __init__(self, kernel: FloatKernel | Int8Kernel, out: torch.dtype) -> None:
        super().__init__()
        self.kernel, self._out = kernel, out

    def __deepcopy__(self, memo: object) -> Self:
        return type(self)(self.kernel, self._out)

    def forward(self, x: Tensor, relu_for: "Packed | None" = None) -> Tensor:
        """With `relu_for`, the result is rectified, and in the form in which that layer reads."""
        if relu_for is None:
            return self.kernel.run(x, self._out)
        mine, theirs = self.kernel, relu_for.kernel
        if isinstance(mine, FloatKernel):
            return mine.run(x, mine.dtype, "relu")
        if isinstance(theirs, Int8Kernel):
            return mine.run(x, self._out, theirs.grid)
        return mine.run(x, self._out).relu_()
