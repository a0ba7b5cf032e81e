"""Refuses a model that is already broken as it loads. A canary would take its answer as right."""

import math

import numpy as np

from stages.faults import Cause, Fault
from stages.text.local.engine import Engine, Template
from stages.text.protocol import TextSpec

# Copying needs no knowledge of English and no training for chat.
_TEXT = "Odile kept 7 green ferries under the piano.\n" * 3
_SCORED_TOKENS = 4
_MOST_OF_CHANCE = 0.4
_LEAST_VOCABULARY = 1000
"""A model with fewer tokens is a toy for tests, with random weights and no sense to prove."""


def wants_sense(spec: TextSpec) -> bool:
    return spec.options.get("sense_check") is not False


def senseless(name: str, evidence: str) -> Fault:
    detail = (
        f"{name} looks damaged: {evidence}. Copy its files again or choose another model. "
        "If it is meant to be so, set `options.sense_check: false`"
    )
    return Fault("senseless", detail, Cause.UNAVAILABLE)


def copying_loss(template: Template, engine: Engine) -> float:
    """In nats a token, at the end of a line that the model has just read twice."""
    tokens = template.tokenizer.encode(_TEXT.rstrip(".\n"))
    read, loss = tokens[:-_SCORED_TOKENS], 0.0
    cache = None
    for token in tokens[-_SCORED_TOKENS:]:
        logits, cache = engine.forward(read, cache)
        loss += float(np.logaddexp.reduce(logits) - logits[token])
        read = [token]
    return loss / _SCORED_TOKENS


def check_sense(name: str, template: Template, engine: Engine) -> None:
    """Numbers that are not finite pass here: the canary names them, and has a remedy."""
    if (vocabulary := template.limits.vocabulary) < _LEAST_VOCABULARY:
        return
    loss, chance = copying_loss(template, engine), math.log(vocabulary)
    if math.isfinite(loss) and loss > _MOST_OF_CHANCE * chance:
        figures = f"a loss of {loss:.1f}, where guessing gives {chance:.1f}"
        raise senseless(name, f"it cannot repeat a line that it has just read ({figures})")
