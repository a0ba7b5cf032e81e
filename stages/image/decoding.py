"""Reads a picture file, as a server sends it or as it lies on disk."""

import io
import warnings

import numpy as np
from PIL import Image, UnidentifiedImageError

from stages.backend import Floats

_MAX_PIXELS = 40_000_000


def is_picture(data: bytes) -> bool:
    webp = data[:4] == b"RIFF" and data[8:12] == b"WEBP"
    return webp or data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def _floats(picture: Image.Image) -> Floats:
    if picture.mode.startswith("I"):
        # Pillow's conversion to RGB would clip 16-bit grey instead of scaling it.
        grey = np.asarray(picture, np.float32) / np.float32(65535)
        return np.repeat(grey[..., None], 3, axis=2)
    if not picture.has_transparency_data:
        return np.asarray(picture.convert("RGB"), np.float32) / np.float32(255)
    rgba = np.asarray(picture.convert("RGBA"), np.float32) / np.float32(255)
    colour, alpha = rgba[..., :3], rgba[..., 3:]
    # Dark ink goes on white paper, and light ink on black.
    paper = float((colour * alpha).sum() < 0.5 * 3 * alpha.sum())
    return (colour * alpha + paper * (1 - alpha)).astype(np.float32)


def decode_picture(data: bytes) -> Floats:
    """Return height × width × RGB from 0 to 1. Raise `ValueError` with the reason."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as picture,
        ):
            if picture.width * picture.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            return _floats(picture)
    except UnidentifiedImageError:
        reason = "its header is damaged" if is_picture(data) else "it is not PNG, JPEG or WebP"
    except Image.DecompressionBombError:
        reason = f"it is over the limit of {_MAX_PIXELS:,} pixels"
    except (OSError, SyntaxError, EOFError, ValueError) as error:
        reason = f"the picture is damaged: {error}"
    raise ValueError(reason)
