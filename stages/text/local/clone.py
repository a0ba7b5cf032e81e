"""A copy of the template that shares its weights and owns everything mutable."""

import copy
import inspect
from collections.abc import Callable, Sequence

import torch
from transformers import PreTrainedModel

from stages.text.local.prompt import Tokens
from stages.text.local.sampler import check_logits
from stages.text.local.slots import Slots
from stages.text.local.snapshot import Cache, Snapshot, can_crop, fork, tensors
from stages.text.protocol import TextSpec

_CACHE_NAMES = ("past_key_values", "cache", "cache_params", "state")


class Clone:
    def __init__(self, template: PreTrainedModel, spec: TextSpec, sample: Tokens) -> None:
        weights = {id(parameter): parameter for parameter in template.parameters()}
        self.model = copy.deepcopy(template, weights)
        self.slots = Slots(spec.cache_slots, spec.cache_tokens)
        self._device = template.device
        self._chunk = spec.prefill_chunk
        accepted = inspect.signature(template.forward).parameters
        self._cache_name = next((name for name in _CACHE_NAMES if name in accepted), "cache")
        self._options = {"logits_to_keep": 1} if "logits_to_keep" in accepted else {}
        _, cache = self.forward(sample, None)
        self.can_crop = can_crop(cache)
        self._resumes_in_chunks = self.can_crop or self._chunks_read_state(sample, cache)

    @torch.no_grad()
    def forward(self, tokens: Sequence[int], cache: Cache) -> tuple[torch.Tensor, Cache]:
        """Advance `cache` in place. Return the last position's logits, on the CPU."""
        output = self.model(
            input_ids=torch.tensor([tokens], device=self._device),
            use_cache=True,
            **{self._cache_name: cache},
            **self._options,
        )
        return output.logits[0, -1].float().cpu(), output[self._cache_name]

    def _chunks_read_state(self, sample: Tokens, cache: Cache) -> bool:
        """Given several tokens at once, Mamba layers silently start again from an empty state.

        Spoil each kind of state and see whether the model notices.
        """
        if not hasattr(cache, "layers"):
            return False
        expected, _ = self.forward(sample[:2], fork(cache))
        for kind in ("recurrent_states", "conv_states"):
            spoilt = fork(cache)
            states = list(tensors([getattr(layer, kind, None) for layer in spoilt.layers]))
            for state in states:
                state.add_(100)
            if states and torch.allclose(self.forward(sample[:2], spoilt)[0], expected, atol=1e-2):
                return False
        return True

    def prefill(
        self, prompt: Tokens, landmarks: set[int], progress: Callable[[str], None]
    ) -> tuple[torch.Tensor, Cache, list[Snapshot]]:
        """Read what no snapshot covers. Return the logits, a private cache, and a snapshot at
        each landmark that has one."""
        # The last token is always read, for its logits.
        source, done = self.slots.best(prompt[:-1])
        cache = source.resume(done) if source else None
        passed = (self.slots.best(prompt[:mark])[0] for mark in sorted(landmarks) if mark <= done)
        snapshots = list(dict.fromkeys(snapshot for snapshot in passed if snapshot))
        while True:
            step = self._chunk if cache is None or self._resumes_in_chunks else 1
            end = min(done + step, len(prompt), *(mark for mark in landmarks if mark > done))
            logits, cache = self.forward(prompt[done:end], cache)
            check_logits(logits)
            progress("")
            done = end
            if done == len(prompt):
                return logits, cache, snapshots
            if done in landmarks:
                snapshots.append(Snapshot.take(prompt[:done], cache))
