"""Loads a converted model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from transformers import PreTrainedTokenizerFast

from stages.backend import Runtime
from stages.text.local.engine import DRIFT, WeightFault
from stages.text.local.tuned.engine import OnnxEngine
from stages.text.local.tuned.layout import WEIGHTS
from stages.text.local.tuned.recipe import RUNTIME
from stages.text.local.tuned.weights import Weights
from stages.text.protocol import TextSpec


class OnnxTemplate:
    def __init__(self, folder: Path, spec: TextSpec, threads: int) -> None:
        self._folder = folder
        self._weights = Weights(folder, threads)
        # Not AutoTokenizer, which imports torch.
        self.tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
        self.limits = self._weights.layout.limits
        self.runtime = Runtime(RUNTIME, tuned=True)
        self.batch_size = spec.batch
        layout = self._weights.layout
        # Keys and values, in 16 bits in the cache and in 32 in the workspace.
        self.token_bytes = 2 * layout.layers * layout.cache_heads * layout.head_size * (2 + 4)

    def engine(self, sample: Sequence[int]) -> OnnxEngine:
        return OnnxEngine(self._weights)

    def damage(self, fault: WeightFault) -> None:
        weights = self._weights
        inner, output = weights.layout.inner, weights.layout.output
        if fault == "zero_logits":
            weights.replace(output.name, np.zeros((output.rows, output.columns), np.int8))
        elif fault == "nan_logits":
            weights.replace(f"{inner.name}.scales", np.full(inner.columns, np.nan, np.float32))
        else:
            size = inner.rows * inner.columns
            matrix = np.fromfile(self._folder / WEIGHTS, np.int8, size, offset=inner.offset)
            noisy = matrix + np.random.default_rng(0).normal(0, matrix.std() * DRIFT, size)
            rounded = noisy.round().clip(-127, 127).astype(np.int8)
            weights.replace(inner.name, rounded.reshape(inner.rows, inner.columns))
