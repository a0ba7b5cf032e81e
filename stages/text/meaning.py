"""Says how near two texts are in meaning, with a small sentence encoder beside the writer."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from stages.backend import Floats
from stages.faults import Fault
from stages.runtime.hub import Progress, cached_folder, find_model

MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = _FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MOST_TOKENS = 128
_RETRY_S = 3600.0
_log = logging.getLogger(__name__)


def fetch(progress: Progress) -> Path:
    return find_model(MODEL, _FILES, progress)


def _encoder(folder: Path) -> Callable[[str], Floats]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        str(folder / _WEIGHTS), options, providers=["CPUExecutionProvider"]
    )

    @lru_cache(maxsize=4096)
    def encode(text: str) -> Floats:
        ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        unit: Floats = mean / np.linalg.norm(mean)
        return unit

    return encode


class Meaning:
    """The story never waits for the encoder: until it is downloaded, there is no answer."""

    def __init__(self) -> None:
        self._encode: Callable[[str], Floats] | None = None
        self._retry_at = 0.0
        self._download: threading.Thread | None = None

    def compare(self, text: str, others: Sequence[str], progress: Progress) -> str:
        """The reply to a job that has `compare`."""
        if (encode := self._encode or self._load()) is None:
            return ""
        found = []
        for other in others:
            found.append(f"{encode(text) @ encode(other):.3f}")
            progress("")
        return " ".join(found)

    def _load(self) -> Callable[[str], Floats] | None:
        if time.monotonic() < self._retry_at or (self._download and self._download.is_alive()):
            return None
        folder = cached_folder(MODEL)
        if folder is None or not all((folder / file).exists() for file in _FILES):
            self._download = threading.Thread(target=self._fetch, daemon=True)
            self._download.start()
            return None
        try:
            self._encode = _encoder(folder)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            self._do_without(f"{MODEL} did not load. Delete {folder.parents[1]}: {error}"[:400])
        return self._encode

    def _fetch(self) -> None:
        try:
            fetch(lambda message: None)
        except Fault:
            self._do_without(f"{MODEL} could not be downloaded. Run `storycast fetch`")

    def _do_without(self, reason: str) -> None:
        self._retry_at = time.monotonic() + _RETRY_S
        _log.warning("plots are not compared by meaning for now, because %s", reason)
