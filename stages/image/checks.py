"""Tells a picture from what a broken model gives. It sees floats, before any rounding."""

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault


def check_pixels(pixels: Floats) -> None:
    if not np.isfinite(pixels).all():
        raise Fault("nan_pixels", "the picture has NaN or infinite values", Cause.NUMERIC)
    if np.ptp(pixels, axis=(0, 1)).max() < 0.02:
        raise Fault("black_frame" if pixels.mean() < 0.06 else "flat_frame", "the picture is blank")
