"""The shape of a layer, and a convolution as a product of matrices."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

_FEW_WEIGHTS = 2**16
_BAND_BYTES = 2**23


@dataclass(frozen=True)
class Geometry:
    weight_shape: Sequence[int]
    usual_input: Sequence[int]
    """The weights are laid out for this shape. Any other works too."""
    stride: Sequence[int] = ()
    """Empty for a linear layer."""
    padding: Sequence[int] = ()

    @cached_property
    def direct(self) -> bool:
        """Whether oneDNN convolves, which saves gathering the patches.

        It then wants the weights in another order for another size of input, and rearranges them on
        each call. For large layers, that would make a canary as slow as a picture.
        """
        small = math.prod(self.weight_shape) <= _FEW_WEIGHTS
        return bool(self.stride) and small and self.weight_shape[1] > 1

    @property
    def usual_rows(self) -> int:
        return math.prod(self.usual_input) // self.weight_shape[-1] // math.prod(self.stride)

    def framed(self, shape: Sequence[int], rim: Tensor) -> tuple[Tensor, Tensor]:
        """Room for an input with its channels last and `rim` around it: all, and the inside."""
        (batch, height, width, channels), (down, across) = shape, self.padding
        cells = rim.expand(batch, height + 2 * down, width + 2 * across, channels).contiguous()
        return cells, cells[:, down : down + height, across : across + width]

    def padded(self, x: Tensor) -> Tensor:
        down, across = self.padding
        return torch.constant_pad_nd(x, (0, 0, across, across, down, down)) if down or across else x

    def by_patches(self, cells: Tensor, multiply: Callable[[Tensor], Tensor]) -> Tensor:
        """`cells` is padded and has its channels last. The result has the usual axes."""
        _, high, wide, _ = self.weight_shape
        patches = cells.unfold(1, high, self.stride[0]).unfold(2, wide, self.stride[1])
        patches = patches.movedim(3, -1)
        bands = 1 if high == wide == 1 else math.ceil(patches.nbytes / _BAND_BYTES)
        parts = [multiply(band.flatten(3).contiguous()) for band in patches.chunk(bands, 1)]
        return (torch.cat(parts, 1) if len(parts) > 1 else parts[0]).movedim(-1, 1)
