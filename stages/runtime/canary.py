"""Compares a canary's answer with the one recorded when the model loaded."""

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault

# The same kernels on the same input repeat almost exactly, so the margin can be narrow.
TOLERANCE = 1e-3


def check_canary(answer: Floats, recorded: Floats) -> None:
    if not np.isfinite(answer).all():
        raise Fault("canary_nan", "the canary's answer is not finite", Cause.NUMERIC)
    if answer.shape != recorded.shape:
        raise Fault("canary_drift", f"the canary has shape {answer.shape}, not {recorded.shape}")
    drift = float(np.abs(answer - recorded).max()) / max(float(recorded.std()), 1e-6)
    if drift > TOLERANCE:
        raise Fault("canary_drift", f"the canary is off by {drift:.3g} times its spread")
