"""Loads a model and its tokenizer with transformers."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from stages.backend import Context, Runtime
from stages.faults import Cause, Fault
from stages.runtime.devices import pick_device, pick_dtype
from stages.runtime.hub import load_failure
from stages.text.local.engine import DRIFT, Limits, WeightFault
from stages.text.local.loading import model_name
from stages.text.local.plain import attention
from stages.text.local.plain.engine import TorchEngine
from stages.text.local.sense import senseless, wants_sense
from stages.text.protocol import TextSpec


def _zeroed_matrices(model: torch.nn.Module) -> list[str]:
    """Training leaves none. The first row settles it for a healthy one, so little is read."""
    matrices = ((name, each) for name, each in model.named_parameters() if each.ndim > 1)
    return [name for name, each in matrices if not (each[:1].any() or each.any())]


class TorchTemplate:
    batch_size = 1
    token_bytes = 0

    def __init__(
        self, folder: Path, spec: TextSpec, context: Context, as_stored: bool = False
    ) -> None:
        """`as_stored` keeps the files' own number format, so that they are mapped, not copied."""
        name = model_name(spec)
        torch.set_num_threads(context.threads)
        logging.disable_progress_bar()
        attention.install()
        # In bfloat16 a CPU compiles and keeps kernels for each length of prompt chunk that it
        # meets. Uncapped, they add hundreds of megabytes over the first hours.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, "32")
        try:
            device = pick_device(spec)
            self.tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            model, report = AutoModelForCausalLM.from_pretrained(
                folder,
                dtype="auto" if as_stored else pick_dtype(spec, context, device),
                device_map=device,
                trust_remote_code=False,
                output_loading_info=True,
            )
        except Exception as error:  # Each file format has errors of its own.
            raise load_failure(name, folder, error) from error
        if missing := sorted(report["missing_keys"]):
            # transformers fills these with random numbers, which the canary would take as healthy.
            raise Fault(
                "load_failed",
                f"{name} lacks {len(missing)} weights, such as {missing[0]}; "
                "set `model` to a complete causal language model",
                Cause.UNAVAILABLE,
            )
        if wants_sense(spec) and (zeroed := _zeroed_matrices(model)):
            raise senseless(name, f"{zeroed[0]} is all zeros")
        self.model = model.eval().requires_grad_(False)
        self.runtime = Runtime(f"torch {str(model.dtype).removeprefix('torch.')}")
        config, ends = model.config.get_text_config(), model.generation_config.eos_token_id
        self.limits = Limits(
            config.vocab_size,
            getattr(config, "max_position_embeddings", None),
            [end for end in (ends if isinstance(ends, list) else [ends]) if end is not None],
        )

    def engine(self, sample: Sequence[int]) -> TorchEngine:
        return TorchEngine(self.model, sample)

    def _inner_matrix(self) -> torch.Tensor:
        linears = [module for module in self.model.modules() if isinstance(module, torch.nn.Linear)]
        inner = [linear.weight for linear in linears[:-1]] or [
            parameter for parameter in self.model.parameters() if parameter.ndim == 2
        ]
        return inner[len(inner) // 2]

    def damage(self, fault: WeightFault) -> None:
        # Weights may be mapped from their file, so they are replaced and never written to.
        weight = self._inner_matrix()
        if fault == "zero_logits":
            for parameter in self.model.get_output_embeddings().parameters():
                parameter.data = torch.zeros_like(parameter)
        elif fault == "nan_logits":
            weight.data = torch.full_like(weight, math.nan)
        else:
            noise = torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
            weight.data = weight + noise.to(weight) * weight.std() * DRIFT
