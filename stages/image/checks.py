"""Tells a picture from what a broken model gives. It sees floats, before any rounding."""

import numpy as np

from stages.backend import Floats
from stages.faults import Cause, Fault
from stages.image.dead_regions import dead_region
from stages.image.noise import noise_kind

_SMALLEST = 32
_VISIBLE = 3 / 255


def _check_blank(pixels: Floats) -> None:
    """Brightness is no guide: a few stars make a picture of a black frame."""
    usual = np.median(pixels[::4, ::4], axis=(0, 1))
    differing = np.count_nonzero(np.abs(pixels - usual) > _VISIBLE) / 3
    if differing < max(3, 5e-5 * pixels.size / 3):
        if usual.max() < 0.06:
            raise Fault("black_frame", "the picture is all black")
        if usual.min() > 0.94:
            raise Fault("white_frame", "the picture is all white")
        raise Fault("flat_frame", "the picture is one flat colour")


def check_pixels(pixels: Floats) -> None:
    """Raise `Fault` unless this height × width × RGB array is fit to air."""
    if pixels.ndim != 3 or pixels.shape[2] != 3 or min(pixels.shape[:2]) < _SMALLEST:
        detail = f"expected RGB of at least {_SMALLEST} × {_SMALLEST}, got shape {pixels.shape}"
        raise Fault("bad_format", detail)
    if not np.isfinite(pixels).all():
        raise Fault("nan_pixels", "the picture has NaN or infinite values", Cause.NUMERIC)
    if (share := float((np.abs(pixels - 0.5) > 1.5).mean())) > 0.25:
        raise Fault("overflow", f"{share:.0%} of the values are far outside 0 to 1", Cause.NUMERIC)
    pixels = pixels.clip(0, 1)
    # A dead network still draws a rim, where its convolutions meet their padding.
    rim = min(pixels.shape[:2]) // 16
    inside = pixels[rim:-rim, rim:-rim]
    _check_blank(inside)
    if kind := noise_kind(inside):
        raise Fault("noise", f"the picture is {kind}")
    if region := dead_region(pixels):
        raise Fault("partly_dead", region)
