"""Notes which kinds of telling words a text has, which an encoder alone weighs too lightly."""

from pathlib import Path

import numpy as np
import regex
import yaml

from stages.backend import Floats


def _pattern(words: str) -> regex.Pattern[str]:
    either = "|".join(words.split(", ")).replace("*", r"\w*").replace("'", "['’]")
    return regex.compile(rf"\b(?:{either})\b", regex.I)


_KINDS = [*map(_pattern, yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()).values())]


def cues(text: str) -> Floats:
    """A 1 for each kind that it has, and for each two kinds that it has both of."""
    found = np.array([kind.search(text) is not None for kind in _KINDS], np.float32)
    return np.outer(found, found)[np.triu_indices(len(found))]
