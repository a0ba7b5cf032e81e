"""A model's state after some tokens. A snapshot never changes: calls work on a fork of it."""

import copy
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from transformers.cache_utils import DynamicLayer

from stages.faults import Fault
from stages.text.local.prompt import Tokens, common_length

# Each family of models has its own class for this.
Cache = Any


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


def can_crop(cache: Cache) -> bool:
    """Only plain attention can forget its last tokens. `is_croppable` also says so of others."""
    layers = getattr(cache, "layers", None)
    return bool(layers) and all(type(layer) is DynamicLayer for layer in cache.layers)


def fork(cache: Cache) -> Cache:
    """Attention layers replace their tensors and never write to them, so those are shared."""
    layers = (layer for layer in getattr(cache, "layers", ()) if isinstance(layer, DynamicLayer))
    shared = {id(tensor): tensor for layer in layers for tensor in (layer.keys, layer.values)}
    return copy.deepcopy(cache, shared)


def _fingerprint(cache: Cache) -> int:
    """A checksum of one feature at every layer, head and position."""
    samples = [
        (tensor[..., -1] if tensor.ndim > 2 else tensor).flatten().float()
        for tensor in tensors(cache)
        if tensor.is_floating_point() and tensor.numel()
    ]
    return zlib.crc32(torch.cat(samples).cpu().numpy().tobytes())


@dataclass(frozen=True, eq=False)
class Snapshot:
    tokens: Tokens
    cache: Cache
    fingerprint: int

    @classmethod
    def take(cls, tokens: Tokens, cache: Cache) -> "Snapshot":
        return cls(tokens, fork(cache), _fingerprint(cache))

    def verify(self) -> None:
        if _fingerprint(self.cache) != self.fingerprint:
            raise Fault("stale_cache", "a cache no longer holds the state that was stored in it")

    def usable(self, prompt: Tokens) -> int:
        """How many tokens of the prompt this spares the model."""
        length = common_length(self.tokens, prompt)
        return length if length == len(self.tokens) or can_crop(self.cache) else 0

    def resume(self, length: int) -> Cache:
        self.verify()
        cache = fork(self.cache)
        if length < len(self.tokens):
            cache.crop(length - len(self.tokens))
        return cache
