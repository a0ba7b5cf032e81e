"""Recognises noise, at the scale of pixels and at the scale of latents.

Noise has no form: places a little apart are unrelated, and nothing stands out. Real textures lack
form too, so they are told apart by what noise lacks: one hue, and edges.
"""

import numpy as np

from stages.backend import Floats

_LATENT = 8


def luma(pixels: Floats) -> Floats:
    grey: Floats = pixels @ np.full(3, 1 / 3, np.float32)
    return grey


def tiles(plane: Floats, size: int) -> Floats:
    """Rows × columns × size × size, and any channels. A ragged edge is dropped."""
    rows, columns = plane.shape[0] // size, plane.shape[1] // size
    whole = plane[: rows * size, : columns * size]
    return whole.reshape(rows, size, columns, size, *plane.shape[2:]).swapaxes(1, 2)


def _likeness(grey: Floats, lag: int) -> float:
    """The correlation of pixels `lag` apart, along the axis where it is stronger."""
    down, across = (grey[lag:] * grey[:-lag]).mean(), (grey[:, lag:] * grey[:, :-lag]).mean()
    return float(max(down, across))


def _third_colour(pixels: Floats) -> float:
    """The spread of colours in their narrowest direction, against that in their widest."""
    variances = np.linalg.eigvalsh(np.cov(pixels[::2, ::2].reshape(-1, 3).T))
    return float(np.sqrt(abs(variances[0]) / max(variances[2], 1e-12)))


def _edginess(grey: Floats) -> float:
    """About 1.35 for Gaussian noise at any scale. Edges raise it."""
    slope = np.abs(np.diff(grey, axis=0))[:, 1:] + np.abs(np.diff(grey, axis=1))[1:]
    return float((slope**2).mean() / max(slope.mean() ** 2, 1e-12))


def _is_blocks(grey: Floats) -> bool:
    """Nearly all change is on the grid of the latents, and neighbouring cells are unrelated."""
    change = (np.diff(grey, axis=1) ** 2).mean(axis=0)
    on_grid = max(change[start::_LATENT].sum() for start in range(_LATENT)) > 0.7 * change.sum()
    return bool(on_grid) and all(abs(_likeness(grey, n * _LATENT)) < 0.4 for n in (1, 2))


def _kind_at_scale(pixels: Floats) -> str | None:
    grey = luma(pixels)
    spread = max(float(grey.std()), 1e-6)
    grey = (grey - grey.mean()) / np.float32(spread)
    far = (_likeness(grey, 12) + _likeness(grey, 2 * _LATENT)) / 2
    # Stars and other lone features give a long tail.
    if np.square(grey * grey).mean() > 8:
        return None
    if spread < 0.004:
        return "one colour with faint noise"
    if far > 0.25:
        return None
    if abs(_likeness(grey, 1)) < 0.15:
        return "random pixels"
    if _is_blocks(grey):
        return "random blocks"
    # In a small picture, a busy scene has as little form as noise, but more edges.
    small = min(grey.shape) < 200
    edginess = _edginess(grey)
    if _third_colour(pixels) > 0.11 and (edginess < 1.75 or not small):
        return "random blobs of colour"
    if min(grey.shape) >= 100 and far < 0.13 and edginess < 1.48 and _likeness(grey, 2) > 0.6:
        return "random blobs"
    return None


def noise_kind(pixels: Floats) -> str | None:
    """Say what kind of noise this is, if any."""
    kind = _kind_at_scale(pixels)
    if kind is None and (step := min(pixels.shape[:2]) // 336) > 1:
        # Larger pictures come from coarser latents, or are enlarged afterwards.
        kind = _kind_at_scale(pixels[::step, ::step])
    return kind
