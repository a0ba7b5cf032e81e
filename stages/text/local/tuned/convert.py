"""Rebuilds a loaded model of the Llama family as a graph, with its tokenizer beside it."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from stages.backend import Floats
from stages.runtime.hub import Progress
from stages.text.local.plain.template import TorchTemplate
from stages.text.local.tuned.graph import Graph, weight_levels
from stages.text.local.tuned.layout import EMBEDDINGS, GRAPH, WEIGHTS, Layout

# The others change their frequencies with the length of the text.
_FIXED_ROTATIONS = ("default", "linear", "llama3", "yarn")


def _floats(*tensors: Any) -> Floats:
    return torch.cat(tensors).float().numpy()


def _linear(graph: Graph, value: str, *modules: Any) -> str:
    """Several that read the same input make one product."""
    bias = None if modules[0].bias is None else _floats(*(module.bias for module in modules))
    return graph.linear(value, _floats(*(module.weight for module in modules)), bias)


def _norm(graph: Graph, value: str, norm: Any) -> str:
    gain = graph.constant(_floats(norm.weight))
    return graph("SimplifiedLayerNormalization", value, gain, epsilon=norm.variance_epsilon)


def _attention(graph: Graph, value: str, attention: Any, index: int) -> str:
    config, size = attention.config, attention.head_dim
    heads, cache_heads = config.num_attention_heads, config.num_key_value_heads
    parts = [_linear(graph, value, attention.q_proj, attention.k_proj, attention.v_proj), "", ""]
    if hasattr(attention, "q_norm"):
        widths = (heads * size, cache_heads * size, cache_heads * size)
        parts = graph.split(parts[0], *widths)
        for part, norm in enumerate((attention.q_norm, attention.k_norm)):
            normed = _norm(graph, graph.regroup(parts[part], size), norm)
            parts[part] = graph.regroup(normed, widths[part])
    window = getattr(config if config.model_type == "mistral" else attention, "sliding_window", 0)
    numbers = (2 * index, 2 * index + 1)
    past = [
        graph.input(f"past{n}", np.float32, "batch", cache_heads, "room", size) for n in numbers
    ]
    attended = graph.name()
    graph.node(
        "GroupQueryAttention",
        [*parts, *past, "last_positions", "longest", "cosines", "sines"],
        [attended, *(graph.output(f"present{n}") for n in numbers)],
        num_heads=heads,
        kv_num_heads=cache_heads,
        do_rotary=1,
        local_window_size=window or -1,
    )
    return _linear(graph, attended, attention.o_proj)


def _feed_forward(graph: Graph, value: str, mlp: Any) -> str:
    width = mlp.gate_proj.out_features
    gate, up = graph.split(_linear(graph, value, mlp.gate_proj, mlp.up_proj), width, width)
    # With this factor it is SiLU.
    return _linear(graph, graph("Mul", graph("QuickGelu", gate, alpha=1.0), up), mlp.down_proj)


def convert(template: TorchTemplate, folder: Path, progress: Progress) -> None:
    """Raise `ValueError` for a model that the graph cannot express."""
    config, body = template.model.config, template.model.model
    rotary, head_size = body.rotary_emb, body.layers[0].self_attn.head_dim
    if config.hidden_act != "silu" or rotary.rope_type not in _FIXED_ROTATIONS:
        raise ValueError(f"it uses {config.hidden_act} with {rotary.rope_type} rotary positions")
    with (folder / WEIGHTS).open("wb") as weights:
        graph = Graph(weights, weight_levels())
        graph.output("logits")
        state = graph.input("embedded", np.float32, "batch", "tokens", config.hidden_size)
        graph.input("last_positions", np.int32, "batch")
        graph.input("longest", np.int32)
        for name in ("cosines", "sines"):
            graph.input(name, np.float32, "room", head_size // 2)
        for index, layer in enumerate(body.layers):
            progress(f"converting layer {index + 1} of {len(body.layers)}")
            normed = _norm(graph, state, layer.input_layernorm)
            state = graph("Add", state, _attention(graph, normed, layer.self_attn, index))
            normed = _norm(graph, state, layer.post_attention_layernorm)
            state = graph("Add", state, _feed_forward(graph, normed, layer.mlp))
        last = graph("Gather", state, graph.input("scored", np.int64, "positions"), axis=1)
        logits = _linear(graph, _norm(graph, last, body.norm), template.model.lm_head)
        graph.node("Identity", [logits], ["logits"])
    (folder / GRAPH).write_bytes(graph.serialized())
    table = body.embed_tokens.weight.bfloat16().view(torch.uint16)
    (folder / EMBEDDINGS).write_bytes(table.numpy().data)
    template.tokenizer.save_pretrained(folder)
    Layout(
        limits=template.limits,
        width=config.hidden_size,
        layers=len(body.layers),
        cache_heads=config.num_key_value_heads,
        head_size=head_size,
        frequencies=rotary.inv_freq.tolist(),
        amplitude=float(rotary.attention_scaling),
        inner=graph.matrices[len(graph.matrices) // 2],
        output=graph.matrices[-1],
    ).write(folder)
