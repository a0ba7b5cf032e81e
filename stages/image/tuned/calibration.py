"""Watches what each layer of a pipeline is given while it paints."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor

from stages.image.diffusion_clone import Pipeline, networks
from stages.image.tuned.layers import Grid

Layer = torch.nn.Linear | torch.nn.Conv2d

_HEADROOM = 1.1


class Inputs:
    """The range and the mean of each channel of one layer's inputs."""

    def __init__(self, shape: list[int], channels: int) -> None:
        self.shape = shape
        self._low = self._high = self._sum = torch.zeros(channels)
        self._calls = 0

    def add(self, x: Tensor, axes: list[int]) -> None:
        self._low = self._low.minimum(x.amin(axes))
        self._high = self._high.maximum(x.amax(axes))
        self._sum = self._sum + x.mean(axes)
        self._calls += 1

    @property
    def mean(self) -> Tensor:
        return self._sum / self._calls

    def grid(self) -> Grid:
        """A few channels are far wider than the rest, which one step for all would flatten.

        A step for each moves that trouble into the weights, so the steps meet half way. That also
        leaves the narrow channels room for prompts that were not seen.
        """
        span = (self._high - self._low).clamp_min(1e-12)
        widest = span.max()
        step = (span.clamp_min(widest / 64) * widest).sqrt() * _HEADROOM / 255
        return Grid(step, (255 * -self._low / span).round())


def convertible(pipeline: Pipeline) -> dict[str, Layer]:
    def plain(layer: Layer) -> bool:
        if isinstance(layer, torch.nn.Linear):
            return True
        usual = (layer.groups, layer.dilation, layer.padding_mode) == (1, (1, 1), "zeros")
        return usual and not isinstance(layer.padding, str)

    return {
        name: layer
        for part, network in networks(pipeline).items()
        for name, layer in network.named_modules(prefix=part)
        if type(layer) in (torch.nn.Linear, torch.nn.Conv2d) and plain(layer)
        # SDXL's pipeline reads this layer's size.
        if name != "unet.add_embedding.linear_1"
    }


@contextmanager
def watching(pipeline: Pipeline) -> Iterator[dict[str, Inputs]]:
    seen: dict[str, Inputs] = {}

    def note(name: str, layer: Layer, inputs: tuple[Tensor, ...]) -> None:
        # The extra axis leaves one to reduce where a linear layer gets a bare vector.
        x = inputs[0][None]
        channel = 2 if isinstance(layer, torch.nn.Conv2d) else x.ndim - 1
        if name not in seen:
            seen[name] = Inputs(list(x.shape[1:]), x.shape[channel])
        seen[name].add(x, [axis for axis in range(x.ndim) if axis != channel])

    with ExitStack() as stack:
        for name, layer in convertible(pipeline).items():
            stack.callback(layer.register_forward_pre_hook(partial(note, name)).remove)
        yield seen
