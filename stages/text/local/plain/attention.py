"""Steers single-token attention on a CPU away from a slow kernel."""

from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    # With no mask, torch takes each query head by itself, which in bfloat16 and a full window
    # costs as much as all the rest of the model. Given one, even one that hides nothing,
    # transformers packs the heads that share their keys into one product.
    if attention_mask is None and query.shape[2] == 1 and query.device.type == "cpu":
        attention_mask = query.new_zeros(1, 1, 1, key.shape[2])
    return sdpa_attention_forward(module, query, key, value, attention_mask, *args, **kwargs)


def install() -> None:
    """Under the same name, because models choose their code paths by it."""
    AttentionInterface.register("sdpa", _attend)
