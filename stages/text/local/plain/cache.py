"""Copies and checks the caches of transformers, of which each family of models has its own."""

import copy
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from transformers.cache_utils import DynamicLayer


def tensors(value: object) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from tensors(item)
    elif isinstance(value, dict):
        yield from tensors(list(value.values()))
    elif hasattr(value, "__dict__") and not isinstance(value, type):
        yield from tensors(vars(value))


@dataclass(frozen=True, eq=False)
class TorchCache:
    state: Any

    @property
    def can_crop(self) -> bool:
        """Only plain attention can forget tokens. `is_croppable` also says so of others."""
        layers = getattr(self.state, "layers", None)
        return bool(layers) and all(type(layer) is DynamicLayer for layer in self.state.layers)

    def fork(self, forget: int = 0) -> "TorchCache":
        """Attention layers replace their tensors and never write to them, so those are shared."""
        layers = (one for one in getattr(self.state, "layers", ()) if isinstance(one, DynamicLayer))
        shared = {id(tensor): tensor for layer in layers for tensor in (layer.keys, layer.values)}
        state = copy.deepcopy(self.state, shared)
        if forget:
            state.crop(-forget)
        return TorchCache(state)

    def fingerprint(self) -> int:
        samples = [
            (tensor[..., -1] if tensor.ndim > 2 else tensor).flatten().float()
            for tensor in tensors(self.state)
            if tensor.is_floating_point() and tensor.numel()
        ]
        return zlib.crc32(torch.cat(samples).cpu().numpy().tobytes())
