"""Measures how far a converted model's predictions are from those of float32."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch.nn.utils.parametrize import register_parametrization

from stages.backend import Floats
from stages.runtime.hub import Progress
from stages.text.local.engine import Template
from stages.text.local.plain.template import TorchTemplate
from stages.text.local.prompt import Prompter
from stages.text.local.tuned.prose import JOB, PARAGRAPHS

_SCORED_TOKENS = 96


@dataclass(frozen=True)
class Score:
    reference: float
    """The perplexity of float32 on the prose."""
    perplexity: float
    divergence: float
    """Kullback-Leibler, in nats a token. Rounding can lower perplexity by luck, but never this."""


def encode(template: Template) -> list[list[int]]:
    """The prompt, and then each paragraph."""
    prompt = list(Prompter(template.tokenizer, False).encode(JOB))
    texts = (f"{paragraph}\n\n" for paragraph in PARAGRAPHS)
    return [prompt, *(template.tokenizer.encode(text, add_special_tokens=False) for text in texts)]


def _log_odds(logits: Floats) -> Floats:
    return torch.from_numpy(logits).log_softmax(-1).numpy()


class _Widened(torch.nn.Module):
    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight.float()


class Reference:
    """What float32 predicts, from one pass over the whole text with no cache."""

    def __init__(self, template: TorchTemplate, progress: Progress) -> None:
        """This uses the template up. Each weight is widened only while it is needed."""
        for module in [*template.model.modules()]:
            for name, _ in [*module.named_parameters(recurse=False)]:
                register_parametrization(module, name, _Widened(), unsafe=True)
        for layer in template.model.model.layers:
            layer.register_forward_hook(lambda *_: progress("asking the reference"))
        self.parts = encode(template)
        self._tokens = [token for part in self.parts for token in part]
        self._starts = list(accumulate(map(len, self.parts[:-1])))
        self._count = min(_SCORED_TOKENS, *map(len, self.parts[1:]))
        positions = torch.arange(self._count)[:, None] + torch.tensor(self._starts) - 1
        logits = template.model(
            torch.tensor([self._tokens]), use_cache=False, logits_to_keep=positions.flatten()
        ).logits
        self._expected = _log_odds(logits.reshape(*positions.shape, -1).numpy())

    def score(self, template: Template, progress: Progress) -> Score:
        """As on air: the text before each paragraph is read in chunks, and then the paragraphs are
        a batch that goes token by token."""
        engine, cache, results = template.engine(self.parts[0]), None, []
        for start, end in pairwise([0, *self._starts]):
            logits, cache = engine.forward(self._tokens[start:end], cache)
            results.append((logits, cache.fork()))
            progress("")
        totals = np.zeros(3)
        for index, expected in enumerate(self._expected):
            progress(f"comparing with float32: {index / self._count:.0%}")
            found = _log_odds(np.stack([logits for logits, _ in results]))
            tokens = [self._tokens[start + index] for start in self._starts]
            chosen = (range(len(tokens)), tokens)
            divergence = (np.exp(expected) * (expected - found)).sum(axis=1)
            totals += (-expected[chosen].mean(), -found[chosen].mean(), divergence.mean())
            results = engine.step(tokens, [cache for _, cache in results])
        reference, loss, drift = (float(total) for total in totals / self._count)
        return Score(math.exp(min(reference, 700)), math.exp(min(loss, 700)), drift)
