"""The decoder of `AutoencoderTiny`, whose time goes into moving memory as much as into sums."""

from typing import Any

import torch
from torch import Tensor

from stages.image.tuned.layers import Packed

# A full-size layer's output is so large that the allocator maps and clears it anew each time.
_BAND_CELLS = 2**14


class _Block(torch.nn.Module):
    def __init__(self, block: Any) -> None:
        super().__init__()
        self.first, _, self.second, _, self.third = block.conv
        self.skip = block.skip

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.third(self.second(self.first(x, self.second), self.third))
        return y.add_(self.skip(x)).relu_()


class _Banded(torch.nn.Module):
    """Doubles the size, then runs 3 × 3 convolutions, on one band of rows at a time."""

    def __init__(self, layers: list[torch.nn.Module]) -> None:
        super().__init__()
        self.layers = torch.nn.Sequential(*layers)
        # Each convolution spoils one row at a band's edge, and an input row makes two.
        self._overlap = (sum(isinstance(each, Packed) for each in self.modules()) + 1) // 2

    def forward(self, x: Tensor) -> Tensor:
        rows, bands = max(_BAND_CELLS // x.shape[3], 32), []
        for top in range(0, x.shape[2], rows):
            above = min(top, self._overlap)
            band = self.layers(x[:, :, top - above : top + rows + self._overlap])
            bands.append(band[:, :, 2 * above : 2 * (above + rows)])
        return torch.cat(bands, dim=2)


def streamline(vae: Any) -> None:
    """For a VAE whose convolutions are `Packed`. Any other design is left as it is."""
    if type(vae).__name__ != "AutoencoderTiny" or vae.config.act_fn != "relu":
        return
    layers = [_Block(each) if hasattr(each, "fuse") else each for each in vae.decoder.layers]
    doubling = [
        index
        for index, each in enumerate(layers)
        if isinstance(each, torch.nn.Upsample) and (each.mode, each.scale_factor) == ("nearest", 2)
    ]
    if doubling and not any(isinstance(e, torch.nn.Upsample) for e in layers[doubling[-1] + 1 :]):
        layers[doubling[-1] :] = [_Banded(layers[doubling[-1] :])]
    vae.decoder.layers = torch.nn.Sequential(*layers)
