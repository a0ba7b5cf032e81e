"""The files of a converted model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from stages.text.local.engine import Limits

GRAPH = "model.onnx"
WEIGHTS = "weights.bin"
EMBEDDINGS = "embeddings.bin"
_LAYOUT = "layout.json"


@dataclass(frozen=True)
class Matrix:
    """Where the weights hold one, for drills. Its columns' scales are `NAME.scales`."""

    name: str
    offset: int
    rows: int
    columns: int


@dataclass(frozen=True)
class Layout:
    limits: Limits
    width: int
    layers: int
    cache_heads: int
    head_size: int
    frequencies: list[float]
    """Of the rotary positions."""
    amplitude: float
    inner: Matrix
    output: Matrix

    def write(self, folder: Path) -> None:
        (folder / _LAYOUT).write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, folder: Path) -> "Layout":
        stored = json.loads((folder / _LAYOUT).read_text())
        parts = {"limits": Limits, "inner": Matrix, "output": Matrix}
        return cls(**stored | {key: kind(**stored[key]) for key, kind in parts.items()})
