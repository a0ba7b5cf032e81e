"""Convolutions and linear layers on torch's oneDNN kernels, with their weights packed once.

Layers take and give float32 whatever they compute in. A one-step model multiplies the error of its
denoiser's output by about 15, so what lies between the layers keeps its full precision.

In this package the last axis of a weight is that of the input channels.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from stages.image.tuned import torch_private as onednn
from stages.image.tuned.geometry import Geometry

# Values quantised at a time, so that the steps between stay in the processor's cache.
_CHUNK = 2**17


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


def _per_output(values: Tensor, weight: Tensor) -> Tensor:
    return values.view(-1, *[1] * (weight.ndim - 1))


def _response(weight: Tensor, channels: Tensor) -> Tensor:
    """What each output gets from an input that is the same everywhere."""
    return (weight * channels).flatten(1).sum(1)


def _weight_levels() -> int:
    """Without VNNI, x86 adds pairs of products in 16 bits, which full weights overflow."""
    able = torch.cpu.get_capabilities()
    return 127 if able.get("avx512_vnni") or able.get("avx_vnni") or "avx2" not in able else 63


def quantise(weight: Tensor, bias: Tensor, grid: Grid, mean: Tensor | None = None) -> Quantised:
    """With the inputs' `mean`, the bias makes up for the average error of the rounded weights."""
    weight = weight.contiguous()
    folded = weight * grid.step
    scale = (folded.flatten(1).abs().amax(1) / _weight_levels()).clamp_min(1e-20)
    whole = folded.div_(_per_output(scale, weight)).round_().nan_to_num_()
    bias = bias - scale * _response(whole, grid.zero)
    if mean is not None:
        bias += _response(weight, mean) - scale * _response(whole, mean / grid.step)
    return Quantised(whole.to(torch.int8), scale, bias, *grid)


class FloatKernel:
    def __init__(
        self, weight: Tensor, bias: Tensor, geometry: Geometry, dtype: torch.dtype
    ) -> None:
        self._at, self.dtype = geometry, dtype
        self.write(weight, bias)

    def write(self, weight: Tensor, bias: Tensor) -> None:
        at, weight = self._at, weight.to(self.dtype)
        self._bias = bias.to(self.dtype, copy=True)
        if at.direct:
            self._weight = onednn.pack_convolution(
                weight.movedim(-1, 1), at.padding, at.stride, [1, 1], 1, at.usual_input
            )
        else:
            self._weight = onednn.pack_linear(weight.flatten(1), at.usual_rows)

    def read(self) -> tuple[Tensor, Tensor]:
        """A copy of the weight and the bias, as floats."""
        weight = self._weight.to_dense().float()
        weight = weight.movedim(1, -1) if self._at.direct else weight.view(self._at.weight_shape)
        return weight, self._bias.to(torch.float32, copy=True)

    def run(self, x: Tensor, out: torch.dtype, then: str = "none") -> Tensor:
        def multiply(rows: Tensor) -> Tensor:
            return onednn.linear(rows, self._weight, self._bias, then, [], "")

        at, x = self._at, x.to(self.dtype)
        if not at.stride:
            return multiply(x).to(out)
        x = x.contiguous(memory_format=torch.channels_last)
        if not at.direct:
            return at.by_patches(at.padded(x.movedim(1, -1)), multiply).to(out)
        y = onednn.convolution(
            x, self._weight, self._bias, at.padding, at.stride, [1, 1], 1, then, [], ""
        )
        return y.to(out)


class Int8Kernel:
    """oneDNN is told of no zero point: for one, it would sum up all weights again on each call."""

    def __init__(self, quantised: Quantised, geometry: Geometry) -> None:
        self._at = geometry
        self.grid = Grid(quantised.step.clone(), quantised.zero.clone())
        self._per_step = 1 / self.grid.step
        # The cast to bytes cuts fractions off, so half a step makes it round.
        self._offset = self.grid.zero + 0.5
        self._zero_bytes = self.grid.zero.to(torch.uint8)
        # oneDNN pads with byte 0, which may not stand for 0.
        self._pads_itself = not geometry.direct or bool(self.grid.zero.any())
        self._padding = [0, 0] if self._pads_itself else geometry.padding
        self._no_zero = torch.zeros(len(quantised.scale), dtype=torch.long)
        self._pack(quantised)

    def _pack(self, quantised: Quantised) -> None:
        at, weight = self._at, quantised.weight
        self._scale, self._bias = quantised.scale.clone(), quantised.bias.clone()
        if at.direct:
            how = (at.stride, self._padding, [1, 1], 1, at.usual_input)
            self._weight = onednn.pack_int8_convolution(
                weight.movedim(-1, 1), self._scale, 1.0, 0, *how
            )
        else:
            weight = weight.flatten(1)
            self._weight = onednn.pack_int8_linear(weight, [at.usual_rows, weight.shape[1]])

    def write(self, weight: Tensor, bias: Tensor) -> None:
        self._pack(quantise(weight, bias, self.grid))

    def read(self) -> tuple[Tensor, Tensor]:
        whole = self._weight.to_dense().float()
        whole = whole.movedim(1, -1) if self._at.direct else whole.T.reshape(self._at.weight_shape)
        weight = whole * _per_output(self._scale, whole) / self.grid.step
        return weight, self._bias + self._scale * _response(whole, self.grid.zero)

    def _fill(self, target: Tensor, x: Tensor) -> Tensor:
        """Channels come last in both. Returns a sum over all that was read."""
        if x.numel() > _CHUNK and x.ndim > 2:
            rows = max(1, _CHUNK * x.shape[1] // x.numel())
            if rows < x.shape[1]:
                pairs = zip(torch.split(target, rows, 1), torch.split(x, rows, 1), strict=True)
                return torch.stack([self._fill(*pair) for pair in pairs]).sum()
        steps = torch.addcmul(self._offset, x, self._per_step)
        total = steps.sum()
        target.copy_(steps.clamp_(0, 255))
        return total

    def _to_bytes(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The input, padded, and the bias to go with it."""
        if x.dtype == torch.uint8:
            return (self._at.padded(x) if self._pads_itself else x), self._bias
        if self._pads_itself and any(self._at.padding):
            cells, inside = self._at.framed(x.shape, self._zero_bytes)
        else:
            cells = inside = torch.empty(x.shape, dtype=torch.uint8)
        # Bytes cannot hold NaN or infinity. Times 0 these are NaN, and so still reach the checks.
        return cells, self._bias.add(self._fill(inside, x), alpha=0)

    def run(self, x: Tensor, out: torch.dtype, onto: Grid | None = None) -> Tensor:
        """With `onto`, a grid whose zeros are 0, the result is rectified and given as its bytes."""
        at, scale = self._at, self._scale
        cells, bias = self._to_bytes(x.movedim(1, -1) if at.stride else x)
        if onto:
            scale, bias = scale / onto.step, bias / onto.step
        given = (1.0, 0, self._weight, scale, self._no_zero, bias)
        result: tuple[object, ...]
        result = (1.0, 0, None, "relu", [], "") if onto else (1.0, 0, out, "none", [], "")

        def multiply(rows: Tensor) -> Tensor:
            return onednn.int8_linear(rows, *given, *result)

        if not at.direct:
            return at.by_patches(cells, multiply) if at.stride else multiply(cells)
        how = (at.stride, self._padding, [1, 1], 1)
        return onednn.int8_convolution(cells.movedim(-1, 1), *given, *how, *result)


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
