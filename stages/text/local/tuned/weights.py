"""The weights of a converted model, as ONNX Runtime holds them."""

import os
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from ml_dtypes import bfloat16
from numpy.typing import NDArray

from stages.backend import Floats
from stages.text.local.tuned.layout import EMBEDDINGS, GRAPH, Layout


class Weights:
    def __init__(self, folder: Path, threads: int) -> None:
        self.layout = Layout.read(folder)
        self._folder = folder
        self._threads = threads
        self._replaced: dict[str, Any] = {}
        self._embeddings = os.open(folder / EMBEDDINGS, os.O_RDONLY)
        weakref.finalize(self, os.close, self._embeddings)
        self.session = self._open()

    def _open(self) -> Any:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        options.log_severity_level = 4
        # The graph is written in its final form.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Else a memory plan is kept for every length of text that was ever seen.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_external_initializers([*self._replaced], [*self._replaced.values()])
        return onnxruntime.InferenceSession(
            self._folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )

    def replace(self, name: str, values: NDArray[Any]) -> None:
        """In memory only. The runtime repacks its matrices, so it has to start again."""
        self._replaced[name] = onnxruntime.OrtValue.ortvalue_from_numpy(values)
        self.session = self._open()

    def embed(self, tokens: Sequence[int]) -> Floats:
        """Read from the file, because a few rows are not worth holding the whole table."""
        size = 2 * self.layout.width
        rows = b"".join(os.pread(self._embeddings, size, token * size) for token in tokens)
        return np.frombuffer(rows, bfloat16).reshape(len(tokens), size // 2).astype(np.float32)
