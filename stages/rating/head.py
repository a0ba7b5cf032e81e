"""The small learned part of the judge, which turns an encoder's states into scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from stages.backend import Floats
from stages.rating.cues import cues

_CUE_WEIGHT = 0.2


@dataclass(frozen=True)
class Piece:
    """A sentence, or a part of a very long one, with the encoder's state for it."""

    text: str
    state: Floats


def joined(*pieces: Piece) -> Piece:
    """Their mean state judges almost as well as reading them again together."""
    sizes = [max(len(each.text), 1) for each in pieces]
    state = np.average([each.state for each in pieces], axis=0, weights=sizes)
    return Piece(" ".join(each.text for each in pieces), state.astype(np.float32))


def views(pieces: Sequence[Piece], before: Sequence[Piece] = ()) -> list[Piece]:
    """Each alone, and each with the one before it, for harm may lie in neither alone."""
    return [*pieces, *(joined(*pair) for pair in pairwise([*before[-1:], *pieces]))]


@dataclass(frozen=True)
class Head:
    mean: Floats
    spread: Floats
    weights: Floats
    """A column for each reason and a last for "unfit at all". The last row is the bias."""
    marks: Floats
    """The raw scores that stand for `LIKELY` and `PLAIN`."""
    english: bool

    @classmethod
    def load(cls, path: Path) -> "Head":
        with np.load(path) as file:
            return cls(**{name: file[name] for name in file.files})

    def features(self, pieces: Sequence[Piece]) -> Floats:
        states = (np.stack([each.state for each in pieces]) - self.mean) / self.spread
        columns = [states / np.linalg.norm(states, axis=1, keepdims=True)]
        if self.english:
            columns.append(_CUE_WEIGHT * np.stack([cues(each.text) for each in pieces]))
        return np.hstack([*columns, np.ones((len(pieces), 1), np.float32)])

    def scores(self, features: Floats) -> Floats:
        """The worst among the rows, for each reason. "Unfit at all" backs the strongest."""
        raw = features @ self.weights
        reasons, unfit = raw[:, :-1], raw[:, -1:]
        strongest = reasons >= reasons.max(axis=1, keepdims=True)
        summed = reasons + np.where(strongest, unfit, np.minimum(reasons, unfit))
        likely, plain = self.marks
        scaled: Floats = (summed.max(axis=0) - likely) / (plain - likely)
        return scaled
