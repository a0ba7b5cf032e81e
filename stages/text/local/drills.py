"""Real damage to a model, for drills. Nothing here tells a check."""

import math
from dataclasses import replace
from itertools import cycle

import torch
from transformers import PreTrainedTokenizerBase

from stages.text.local.clone import Clone
from stages.text.local.snapshot import Snapshot, fork

_FAULTS = ("zero_logits", "nan_logits", "weight_drift", "stale_cache", "repeat")


def _inner_matrix(clone: Clone) -> torch.Tensor:
    linears = [module for module in clone.model.modules() if isinstance(module, torch.nn.Linear)]
    inner = [linear.weight for linear in linears[:-1]] or [
        parameter for parameter in clone.model.parameters() if parameter.ndim == 2
    ]
    return inner[len(inner) // 2]


def _swap_caches(clone: Clone, story: tuple[int, ...]) -> None:
    """Leave every slot with its own tokens and the state of another story."""
    if not clone.slots.held:
        clone.slots.held["drill"] = [Snapshot.take(story[:2], clone.forward(story[:2], None)[1])]
    _, foreign = clone.forward(story, None)
    for snapshots in clone.slots.held.values():
        snapshots[:] = [replace(snapshot, cache=fork(foreign)) for snapshot in snapshots]


def _stick(clone: Clone, phrase: list[int]) -> None:
    tokens = cycle(phrase)

    def favour(module: torch.nn.Module, inputs: object, logits: torch.Tensor) -> None:
        logits[..., next(tokens)] += 1000

    clone.model.get_output_embeddings().register_forward_hook(favour)


def damage(clone: Clone, tokenizer: PreTrainedTokenizerBase, fault: str) -> None:
    # Weights may be mapped from their file, so they are replaced and never written to. The
    # parameter is the template's too: a fresh clone stays damaged.
    if fault == "zero_logits":
        for parameter in clone.model.get_output_embeddings().parameters():
            parameter.data = torch.zeros_like(parameter)
    elif fault == "nan_logits":
        weight = _inner_matrix(clone)
        weight.data = torch.full_like(weight, math.nan)
    elif fault == "weight_drift":
        weight = _inner_matrix(clone)
        noise = torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
        weight.data = weight + noise.to(weight) * weight.std() * 0.05
    elif fault == "stale_cache":
        _swap_caches(clone, tuple(tokenizer.encode("The detective lit a match in the rain.")))
    elif fault == "repeat":
        _stick(clone, tokenizer.encode(" and then the door", add_special_tokens=False))
    else:
        raise ValueError(f"a text model has no drill {fault!r}; use one of {', '.join(_FAULTS)}")
