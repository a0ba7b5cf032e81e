"""Chooses where a torch model runs, and in which number format. Import it in workers only."""

import logging

import torch

from stages.backend import Context, ModelSpec

_log = logging.getLogger(__name__)


class Unusable(Exception):
    """Torch lists the device, but cannot compute on it."""


def accelerators() -> list[str]:
    """Those that torch lists. That includes cards whose driver or kernels do not fit it."""
    cards = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    return [*(f"cuda:{n}" for n in cards), *(["mps"] if torch.backends.mps.is_available() else [])]


def try_device(device: str) -> None:
    try:
        ones = torch.ones(8, 8, device=device)
        total = (ones @ ones).sum().item()
    except Exception as error:  # Torch's errors at a device's first use share no narrower base.
        raise Unusable(f"{error}".partition("\n")[0][:200]) from error
    if total != 512:
        raise Unusable("it multiplies wrongly")


def pick_device(spec: ModelSpec) -> torch.device:
    if spec.device != "auto":
        return torch.device(spec.device)
    for device in accelerators():
        try:
            try_device(device)
        except Unusable as error:
            _log.warning("%s is passed over: %s. Run `storycast doctor`", device, error)
        else:
            return torch.device(device)
    return torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """A CPU or an older card only emulates it, which is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    if device.type == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _has_float16(device: torch.device) -> bool:
    """Older cards are slow at it, and the GTX 16 series is known to give NaN."""
    if device.type == "cuda":
        recent = torch.cuda.get_device_capability(device) >= (7, 0)
        return recent and "GTX 16" not in torch.cuda.get_device_name(device)
    return device.type == "mps"


def choose_dtype(precision: str, *, safe: bool, bfloat16: bool, float16: bool) -> torch.dtype:
    """bfloat16 has the range of float32, so it does not overflow as float16 does."""
    if safe:
        return torch.float32
    if precision != "auto":
        dtype: torch.dtype = getattr(torch, precision)
        return dtype
    return torch.bfloat16 if bfloat16 else torch.float16 if float16 else torch.float32


def pick_dtype(
    spec: ModelSpec, context: Context, device: torch.device, bears_float16: bool = False
) -> torch.dtype:
    """`bears_float16` is for a model that is known to stay within that format's range."""
    return choose_dtype(
        spec.precision,
        safe=context.safe_precision,
        bfloat16=has_bfloat16(device),
        float16=bears_float16 and _has_float16(device),
    )
