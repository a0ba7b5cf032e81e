"""Runs the judge's sentence encoders in NumPy.

Importing torch would cost the worker more memory than the layers that it needs, and the start of a
channel several seconds. A test holds the result to that of transformers.
"""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from stages.backend import Floats
from stages.rating.protocol import ENGLISH, MULTILINGUAL
from stages.runtime.hub import Progress, find_model, load_failure

LAYERS = {ENGLISH: (6, 9), MULTILINGUAL: (9, 12)}
"""Those whose states the judge reads. Later ones are not loaded."""
_WINDOW_TOKENS = 128
_BATCH_TOKENS = 256
_WORDS = "embeddings.word_embeddings.weight"
# MPNet is BERT with other names, and with a bias for the distance between two tokens.
_MPNET_NAMES = {
    "attention.attn.q.": "attention.self.query.",
    "attention.attn.k.": "attention.self.key.",
    "attention.attn.v.": "attention.self.value.",
    "attention.attn.o.": "attention.output.dense.",
    "attention.LayerNorm.": "attention.output.LayerNorm.",
}


def fetch(name: str, progress: Progress) -> Path:
    return find_model(name, ("config.json", "tokenizer.json", "model.safetensors"), progress)


def _opened(folder: Path) -> Any:
    return safe_open(folder / "model.safetensors", "numpy")


def _bert_name(key: str) -> str:
    for theirs, ours in _MPNET_NAMES.items():
        key = key.replace(theirs, ours)
    return key


def _distance_buckets() -> Floats:
    places = np.arange(_WINDOW_TOKENS)
    ahead = places[None] - places[:, None]
    far = 8 + (2 * np.log2(np.maximum(abs(ahead), 8) / 8)).astype(int)
    buckets: Floats = 16 * (ahead > 0) + np.where(abs(ahead) < 8, abs(ahead), np.minimum(far, 15))
    return buckets


def _gelu(x: Floats) -> Floats:
    result: Floats = 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
    return result


class Encoder:
    def __init__(self, name: str, progress: Progress) -> None:
        folder = fetch(name, progress)
        self._read = LAYERS[name]
        try:
            self._load(folder)
        except Exception as error:  # Each file format has errors of its own.
            raise load_failure(name, folder, error) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True

    def _load(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # The table of words is large, and few of its rows are ever read.
        self._file = _opened(folder)
        layers = (f"encoder.layer.{n}." for n in range(max(self._read)))
        wanted = ("embeddings.", "encoder.relative_attention_bias.", *layers)
        self.weights: dict[str, Floats] = {}
        for key in self._file.keys():  # noqa: SIM118
            if key.startswith(wanted) and key not in (_WORDS, "embeddings.position_ids"):
                # An open file keeps in memory what was read from it.
                with _opened(folder) as file:
                    self.weights[_bert_name(key)] = file.get_tensor(key)
        self._places = self.weights["embeddings.position_embeddings.weight"]
        if config["model_type"] == "mpnet":
            self._places = self._places[2:]
            bias = self.weights["encoder.relative_attention_bias.weight"]
            self._bias = bias[_distance_buckets().astype(int)].transpose(2, 0, 1)
        else:
            self._places = self._places + self.weights["embeddings.token_type_embeddings.weight"][0]
            self._bias = np.zeros((1, _WINDOW_TOKENS, _WINDOW_TOKENS), np.float32)

    def windows(self, text: str) -> list[list[int]]:
        """Its tokens. A long text comes in overlapping parts."""
        first, *ids, last = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        size = _WINDOW_TOKENS - 2
        starts = range(0, max(len(ids) - size // 4, 1), size - size // 4)
        return [[first, *ids[start : start + size], last] for start in starts]

    def encode(self, windows: Sequence[list[int]]) -> Iterator[Floats]:
        """For each window, the mean state of each layer that is read, joined."""
        batch: list[list[int]] = []
        for index, window in enumerate(windows, 1):
            batch.append(window)
            if index == len(windows) or sum(map(len, batch)) >= _BATCH_TOKENS:
                yield from self._run(batch)
                batch = []

    def _run(self, batch: list[list[int]]) -> Floats:
        """The texts lie end to end, so that the weights are read once and nothing is padded."""
        words = self._file.get_slice(_WORDS)
        ends = np.cumsum([len(ids) for ids in batch])[:-1]
        rows = (
            words[id_ : id_ + 1] + self._places[n] for ids in batch for n, id_ in enumerate(ids)
        )
        x = self._normed(np.concatenate([*rows]), "embeddings.LayerNorm")
        means = []
        for n in range(max(self._read)):
            layer = f"encoder.layer.{n}"
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            split = (np.split(self._linear(x, part), ends) for part in parts)
            seen = np.concatenate([*map(self._attend, *split)])
            x = x + self._linear(seen, f"{layer}.attention.output.dense")
            x = self._normed(x, f"{layer}.attention.output.LayerNorm")
            inner = _gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = x + self._linear(inner, f"{layer}.output.dense")
            x = self._normed(x, f"{layer}.output.LayerNorm")
            if n + 1 in self._read:
                means.append(np.stack([each.mean(0) for each in np.split(x, ends)]))
        return np.concatenate(means, axis=1)

    def _attend(self, *parts: Floats) -> Floats:
        count = len(parts[0])
        query, key, value = (x.reshape(count, self._heads, -1).transpose(1, 0, 2) for x in parts)
        scores = query @ key.transpose(0, 2, 1) / math.sqrt(query.shape[-1])
        scores += self._bias[:, :count, :count]
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        seen: Floats = (shares / shares.sum(-1, keepdims=True)) @ value
        return seen.transpose(1, 0, 2).reshape(count, -1)

    def _linear(self, x: Floats, name: str) -> Floats:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normed(self, x: Floats, name: str) -> Floats:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        normed: Floats = x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]
        return normed
