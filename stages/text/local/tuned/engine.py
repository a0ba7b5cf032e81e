"""The forward pass of a converted model, for one text or several."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnxruntime import OrtValue

from stages.backend import Floats
from stages.text.local.engine import Cache
from stages.text.local.tuned.pages import Pages
from stages.text.local.tuned.weights import Weights
from stages.text.local.tuned.workspace import SPARE_POSITIONS, Workspace


class OnnxEngine:
    resumes_in_chunks = True

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._workspace: Workspace | None = None
        self._binding: Any = None
        self._bound: tuple[Any, int] | None = None

    def forward(self, tokens: Sequence[int], cache: Pages | None) -> tuple[Floats, Cache]:
        [(logits, after)] = self._run([tokens], [cache or Pages()])
        return logits[0], after

    def step(self, tokens: Sequence[int], caches: Sequence[Pages]) -> list[tuple[Floats, Cache]]:
        results = self._run([[token] for token in tokens], caches)
        return [(logits[0], after) for logits, after in results]

    def check(self, tokens: Sequence[int], cache: Pages) -> tuple[Floats, Cache]:
        return self._run([tokens], [cache], scored=len(tokens))[0]

    def _prepare(self, rows: int, longest: int) -> Workspace:
        session = self._weights.session
        if not (self._workspace and self._workspace.suits(rows, longest)):
            self._workspace = self._binding = self._bound = None  # Never two at once.
            self._workspace = Workspace(self._weights.layout, rows, longest + SPARE_POSITIONS)
        if self._bound != (session, rows):
            self._binding = binding = session.io_binding()
            binding.bind_cpu_input("cosines", self._workspace.cosines)
            binding.bind_cpu_input("sines", self._workspace.sines)
            for index, layer in enumerate(self._workspace.buffer):
                # With one buffer for both, attention appends in place.
                shared = OrtValue.ortvalue_from_numpy(layer[:rows])
                binding.bind_ortvalue_input(f"past{index}", shared)
                binding.bind_ortvalue_output(f"present{index}", shared)
            self._bound = (session, rows)
        return self._workspace

    def _run(
        self, chunks: Sequence[Sequence[int]], caches: Sequence[Pages], scored: int = 1
    ) -> list[tuple[Floats, Cache]]:
        """Each text's logits have a row for each of its last `scored` tokens."""
        count = len(chunks[0])
        longest = max(cache.length for cache in caches) + count
        workspace = self._prepare(len(caches), longest)
        seats = workspace.seat(caches)
        order = np.argsort(seats)
        inputs = {
            "embedded": np.stack([self._weights.embed(chunks[text]) for text in order]),
            "last_positions": np.array([caches[text].length + count - 1 for text in order], "i4"),
            "longest": np.array(longest, "i4"),
            "scored": np.arange(-scored, 0, dtype="i8"),
        }
        logits = np.empty((len(caches), scored, self._weights.layout.limits.vocabulary), "f4")
        for name, value in inputs.items():
            self._binding.bind_cpu_input(name, value)
        self._binding.bind_ortvalue_output("logits", OrtValue.ortvalue_from_numpy(logits))
        self._weights.session.run_with_iobinding(self._binding)
        return [
            (logits[row], workspace.collect(row, cache, count))
            for row, cache in zip(seats, caches, strict=True)
        ]
