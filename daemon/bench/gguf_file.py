"""Writes a Llama model in the format of llama.cpp, so that both run the same weights."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
from safetensors.torch import load_file


def _no_tokenizer(writer: Any, folder: Path, config: dict[str, Any]) -> None:
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])


def write_gguf(
    folder: Path,
    path: Path,
    number_format: str,
    add_tokenizer: Callable[[Any, Path, dict[str, Any]], None] = _no_tokenizer,
) -> None:
    """Raise `ValueError` for any other family. Scaled rotary positions are left out."""
    config = json.loads((folder / "config.json").read_bytes())
    files = sorted(folder.glob("model*.safetensors"))
    if config["model_type"] != "llama" or not files:
        raise ValueError("only a Llama model in safetensors can be handed to it")
    heads = {"q_proj": config["num_attention_heads"]}
    heads["k_proj"] = config.get("num_key_value_heads") or heads["q_proj"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config.get("rope_parameters", config).get("rope_theta", 10000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in (item for file in files for item in load_file(file).items()):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring features, where transformers pairs the two halves.
            tensor = tensor.unflatten(0, (count, 2, -1)).swapaxes(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType[number_format if tensor.ndim == 2 else "F32"]
        try:
            data = gguf.quantize(tensor.float().numpy(), kind)
        except gguf.QuantError as error:
            raise ValueError(str(error)) from error
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)) or name, data, None, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
