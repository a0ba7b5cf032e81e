"""The forward pass of a torch model."""

import copy
import inspect
from collections.abc import Sequence

import torch
from transformers import PreTrainedModel

from stages.backend import Floats
from stages.text.local.engine import Cache
from stages.text.local.plain.cache import TorchCache, tensors

_CACHE_NAMES = ("past_key_values", "cache", "cache_params", "state")


class TorchEngine:
    def __init__(self, template: PreTrainedModel, sample: Sequence[int]) -> None:
        weights = {id(parameter): parameter for parameter in template.parameters()}
        self.model = copy.deepcopy(template, weights)
        self._device = template.device
        accepted = inspect.signature(template.forward).parameters
        self._cache_name = next((name for name in _CACHE_NAMES if name in accepted), "cache")
        self._options = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        _, cache = self.forward(sample, None)
        self.resumes_in_chunks = cache.can_crop or self._chunks_read_state(sample[:2], cache)

    @torch.no_grad()
    def forward(self, tokens: Sequence[int], cache: TorchCache | None) -> tuple[Floats, TorchCache]:
        output = self.model(
            input_ids=torch.tensor([tokens], device=self._device),
            use_cache=True,
            **{self._cache_name: cache and cache.state},
            **self._options,
        )
        return output.logits[0, -1].float().cpu().numpy(), TorchCache(output[self._cache_name])

    def step(
        self, tokens: Sequence[int], caches: Sequence[TorchCache]
    ) -> list[tuple[Floats, Cache]]:
        return [self.forward([token], cache) for token, cache in zip(tokens, caches, strict=True)]

    def _chunks_read_state(self, chunk: Sequence[int], cache: TorchCache) -> bool:
        """Given several tokens at once, Mamba layers silently start again from an empty state.

        Spoil each kind of state and see whether the model notices.
        """
        if not hasattr(cache.state, "layers"):
            return False
        expected, _ = self.forward(chunk, cache.fork())
        for kind in ("recurrent_states", "conv_states"):
            spoilt = cache.fork()
            states = list(tensors([getattr(layer, kind, None) for layer in spoilt.state.layers]))
            for state in states:
                state.add_(100)
            if states and abs(self.forward(chunk, spoilt)[0] - expected).max() < 1e-2:
                return False
        return True
