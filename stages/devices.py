"""Chooses where a torch model runs, and in which number format. Import it in workers only."""

import torch

from stages.backend import Context, ModelSpec


def pick_device(spec: ModelSpec) -> torch.device:
    if spec.device != "auto":
        return torch.device(spec.device)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def pick_dtype(spec: ModelSpec, context: Context, device: torch.device) -> torch.dtype:
    """bfloat16 has the range of float32, so it does not overflow as float16 does."""
    if context.safe_precision:
        return torch.float32
    if spec.precision != "auto":
        dtype: torch.dtype = getattr(torch, spec.precision)
        return dtype
    return torch.bfloat16 if _has_bfloat16(device) else torch.float32
