"""Checks logits and picks the next token."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault
from stages.text.protocol import Sampling

_FLAT = 1e-4


def check_logits(logits: Floats) -> None:
    low, high = float(logits.min()), float(logits.max())
    if math.isnan(high):
        raise Fault("nan_logits", "the logits hold NaN", Cause.NUMERIC)
    if low == -math.inf:  # Models mask the tokens that they never use.
        finite = logits[np.isfinite(logits)]
        if len(finite) > len(logits) / 2:
            low = float(finite.min())
    if math.isinf(low) or math.isinf(high):
        raise Fault("infinite_logits", "the logits hold infinite values", Cause.NUMERIC)
    if low == high == 0:
        raise Fault("zero_logits", "the logits are all zero", Cause.NUMERIC)
    if high - low < _FLAT:
        raise Fault("flat_logits", f"the logits are all about {high:.3g}", Cause.NUMERIC)


def is_common_word(text: str, instructions: str) -> bool:
    """Whether a token's text begins a word that is not a name.

    Steering the model off any other token misspells names and drops punctuation. Scripts without
    capitals do not mark their names, but the instructions list the cast.
    """
    word = text.lstrip()
    if not word[:1].isalpha() or word[0].isupper():
        return False
    return word != text if word[0].islower() else word not in instructions


class Sampler:
    """One reply's random state, and its memory of what the story has said."""

    def __init__(
        self, sampling: Sampling, seed: int, said: Iterable[int], avoidable: Callable[[int], bool]
    ) -> None:
        self._sampling = sampling
        self._generator = np.random.default_rng(seed % 2**63)
        self._avoidable = avoidable
        self._recall(said)

    def forget(self, count: int) -> None:
        """Take back the last picks."""
        self._recall(self._said[: len(self._said) - count])

    def _recall(self, said: Iterable[int]) -> None:
        self._said: list[int] = []
        self._used: set[int] = set()
        self._after: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for token in said:
            self._remember(token)

    def _recent(self) -> tuple[int, ...]:
        length = self._sampling.no_repeat_ngram - 1
        return tuple(self._said[-length:]) if length > 0 else ()

    def _remember(self, token: int) -> None:
        if self._avoidable(token):
            self._used.add(token)
            if self._sampling.no_repeat_ngram:
                self._after[self._recent()].add(token)
        self._said.append(token)

    def pick(self, logits: Floats, forbidden: Iterable[int] = ()) -> int:
        scores = logits.copy()
        if (penalty := self._sampling.repetition_penalty) != 1 and self._used:
            index = list(self._used)
            used = scores[index]
            scores[index] = np.where(used > 0, used / penalty, used * penalty)
        scores[[*forbidden, *self._after.get(self._recent(), ())]] = -math.inf
        token = self._draw(scores)
        self._remember(token)
        return token

    def _draw(self, scores: Floats) -> int:
        sampling = self._sampling
        if sampling.temperature <= 0:
            return int(scores.argmax())
        count = min(sampling.top_k or len(scores), len(scores))
        tokens = np.argpartition(scores, -count)[-count:]
        tokens = tokens[np.lexsort((tokens, -scores[tokens]))]
        best = scores[tokens].astype(np.float64)
        odds = np.exp((best - best[0]) / sampling.temperature)
        odds /= odds.sum()
        keep = (odds.cumsum() - odds < sampling.top_p) & (odds >= sampling.min_p * odds[0])
        keep[0] = True
        odds *= keep
        return int(self._generator.choice(tokens, p=odds / odds.sum()))
