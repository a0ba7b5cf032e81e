"""Fetches and loads a model and its tokenizer."""

import os
from pathlib import Path

import torch
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers.utils import logging

from stages.backend import Context
from stages.devices import pick_device, pick_dtype
from stages.faults import Cause, Fault
from stages.hub import Progress, find_model, load_failure
from stages.text.local import attention
from stages.text.protocol import TextSpec

_DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_SMALL_FILES = ("*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja")
# Repositories keep other formats of the same weights in folders such as onnx/ and original/.
_FOLDERS = ("*/*",)


def model_name(spec: TextSpec) -> str:
    return spec.model or _DEFAULT_MODEL


def find_files(spec: TextSpec, progress: Progress) -> Path:
    name = model_name(spec)
    folder = find_model(name, [*_SMALL_FILES, "model*.safetensors*"], progress, _FOLDERS)
    if any(folder.glob("model*.safetensors")):
        return folder
    return find_model(name, [*_SMALL_FILES, "pytorch_model*.bin*"], progress, _FOLDERS)


def load(spec: TextSpec, context: Context) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    name = model_name(spec)
    folder = find_files(spec, context.progress)
    context.progress(f"loading {name}")
    torch.set_num_threads(context.threads)
    logging.disable_progress_bar()
    attention.install()
    # In bfloat16 a CPU compiles and keeps kernels for each length of prompt chunk that it meets.
    # Uncapped, they add hundreds of megabytes over the first hours.
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "32")
    try:
        device = pick_device(spec)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, report = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype=pick_dtype(spec, context, device),
            device_map=device,
            trust_remote_code=False,
            output_loading_info=True,
        )
    except Exception as error:  # Each file format has errors of its own.
        raise load_failure(name, folder, error) from error
    if missing := sorted(report["missing_keys"]):
        # transformers fills these with random numbers, which the canary would record as healthy.
        raise Fault(
            "load_failed",
            f"{name} lacks {len(missing)} weights, such as {missing[0]}; "
            "set `model` to a complete causal language model",
            Cause.UNAVAILABLE,
        )
    context.progress(f"loaded {name}")
    return model.eval().requires_grad_(False), tokenizer
