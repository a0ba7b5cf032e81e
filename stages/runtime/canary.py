"""Compares a canary's answer with the one recorded when the model loaded."""

from collections.abc import Sequence

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault

# The same kernels on the same input repeat almost exactly, so the margin can be narrow.
TOLERANCE = 1e-3
_MARGIN = 4
_WIDEST = 0.5


def _drift(answer: Floats, recorded: Floats) -> float:
    if not np.isfinite(answer).all():
        raise Fault("canary_nan", "the canary's answer is not finite", Cause.NUMERIC)
    if answer.shape != recorded.shape:
        raise Fault("canary_drift", f"the canary has shape {answer.shape}, not {recorded.shape}")
    return float(np.abs(answer - recorded).max()) / max(float(recorded.std()), 1e-6)


def tolerance_for(recorded: Floats, repeats: Sequence[Floats]) -> float:
    """A GPU may add in any order, and one step of bfloat16 is far more than `TOLERANCE`."""
    noise = max(_drift(answer, recorded) for answer in repeats)
    if noise > _WIDEST:
        raise Fault("canary_drift", f"the canary varies by {noise:.3g} times its spread at load")
    return min(max(TOLERANCE, _MARGIN * noise), _WIDEST)


def check_canary(answer: Floats, recorded: Floats, tolerance: float = TOLERANCE) -> None:
    if (drift := _drift(answer, recorded)) > tolerance:
        raise Fault("canary_drift", f"the canary is off by {drift:.3g} times its spread")
