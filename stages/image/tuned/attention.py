"""Attention in bfloat16 as plain products: torch's fused CPU kernel is no quicker than float32."""

from typing import Any

import torch
from torch import Tensor

_SCORES_AT_A_TIME = 2**20


class _Products:
    def __call__(
        self,
        attn: Any,
        hidden_states: Tensor,
        encoder_hidden_states: Tensor | None = None,
        attention_mask: None = None,
    ) -> Tensor:
        def heads(values: Tensor) -> Tensor:
            return values.view(*values.shape[:2], attn.heads, -1).transpose(1, 2).flatten(0, 1)

        other = hidden_states if encoder_hidden_states is None else encoder_hidden_states
        asked = heads(attn.to_q(hidden_states)) * attn.scale
        keys, values = heads(attn.to_k(other)), heads(attn.to_v(other))
        together = max(1, _SCORES_AT_A_TIME // (asked.shape[1] * keys.shape[1]))
        groups = zip(*(torch.split(each, together) for each in (asked, keys, values)), strict=True)
        mixed = torch.cat([(q @ k.mT).softmax(-1) @ v for q, k, v in groups])
        merged = mixed.view(-1, attn.heads, *mixed.shape[1:]).transpose(1, 2).flatten(2)
        result: Tensor = attn.to_out[0](merged)
        return result


def use_products(unet: Any) -> None:
    """Only in transformer blocks, whose attention has no mask, norm or residual of its own."""
    for block in unet.modules():
        if type(block).__name__ == "BasicTransformerBlock":
            for attn in filter(None, (block.attn1, block.attn2)):
                attn.set_processor(_Products())
