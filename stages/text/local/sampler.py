"""Checks logits and picks the next token."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault
from stages.text.protocol import Sampling

_FLAT = 1e-4
_TINY = 1e-30
_LEAD_FOR_EVEN_ODDS = 3.0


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
    """One reply's luck, and its memory of what the story has said.

    Tokens race: each one's odds are divided by an exponential draw, and the largest wins. That is
    exact sampling. The draws depend only on the seed and the place, so two models whose odds are
    alike mostly pick the same token.
    """

    def __init__(
        self, sampling: Sampling, seed: int, said: Iterable[int], avoidable: Callable[[int], bool]
    ) -> None:
        self._sampling = sampling
        self._seed = seed % 2**63
        self._avoidable = avoidable
        self._said: list[int] = []
        self._used: Counter[int] = Counter()
        self._after: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for token in said:
            self._remember(token)

    def pick(self, logits: Floats, forbidden: Iterable[int] = ()) -> int:
        return self._race(logits, forbidden)[0]

    def guess(self, logits: Floats, forbidden: Iterable[int]) -> tuple[int, float]:
        """A pick, with the rough chance that a larger model would make it too."""
        token, lead = self._race(logits, forbidden)
        return token, lead / (lead + _LEAD_FOR_EVEN_ODDS)

    def forget(self, count: int) -> None:
        """Take back the last picks."""
        for _ in range(count):
            token = self._said.pop()
            if self._avoidable(token):
                self._used -= Counter([token])
                if self._sampling.no_repeat_ngram:
                    self._after[self._recent()].pop()

    def _recent(self) -> tuple[int, ...]:
        length = self._sampling.no_repeat_ngram - 1
        return tuple(self._said[-length:]) if length > 0 else ()

    def _remember(self, token: int) -> None:
        if self._avoidable(token):
            self._used[token] += 1
            if self._sampling.no_repeat_ngram:
                self._after[self._recent()].append(token)
        self._said.append(token)

    def _scores(self, logits: Floats, forbidden: Iterable[int]) -> Floats:
        scores = logits.copy()
        if (penalty := self._sampling.repetition_penalty) != 1 and self._used:
            index = list(self._used)
            used = scores[index]
            scores[index] = np.where(used > 0, used / penalty, used * penalty)
        scores[[*forbidden, *self._after.get(self._recent(), ())]] = -math.inf
        return scores

    def _race(self, logits: Floats, forbidden: Iterable[int]) -> tuple[int, float]:
        """The winner, and how many times its result was that of the best other token."""
        sampling, scores = self._sampling, self._scores(logits, forbidden)
        greedy = sampling.temperature <= 0
        count = min(2 if greedy else sampling.top_k or len(scores), len(scores))
        tokens = np.argpartition(scores, -count)[-count:]
        tokens = tokens[np.lexsort((tokens, -scores[tokens]))]
        best = scores[tokens].astype(np.float64)
        odds = results = np.exp((best - best[0]) / (1 if greedy else sampling.temperature))
        winner = 0
        if not greedy:
            odds /= odds.sum()
            keep = (odds.cumsum() - odds < sampling.top_p) & (odds >= sampling.min_p * odds[0])
            keep[0] = True
            luck = np.random.default_rng([self._seed, len(self._said)])
            results = odds / (luck.standard_exponential(len(scores))[tokens] + _TINY)
            winner = int((results * keep).argmax())
        self._remember(token := int(tokens[winner]))
        return token, float(results[winner] / np.delete(results, winner).max(initial=_TINY))
