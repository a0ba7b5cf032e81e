"""Reads a user's own drawing of a character or a place."""

import io
import warnings
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

MAX_BYTES = 20_000_000
MAX_PIXELS = 25_000_000
_KEPT_SIDE = 1920


def read_artwork(path: Path) -> Image.Image:
    """RGBA, without its transparent margin. Raise `ValueError` with the path and the reason."""
    try:
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        facts = path.stat()
        if facts.st_size > MAX_BYTES:
            raise ValueError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB")
        return _decoded(path, facts.st_mtime_ns, facts.st_size)
    except UnidentifiedImageError:
        raise ValueError(f"{path} is not a PNG, JPEG or WebP picture") from None
    except Image.DecompressionBombError:
        raise ValueError(f"{path} is over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, EOFError) as error:
        raise ValueError(f"{path} cannot be read: {error}") from None


@lru_cache(maxsize=8)
def _decoded(path: Path, changed_ns: int, size: int) -> Image.Image:
    """The time and size are part of the key, so that a file is read again once it is edited."""
    with (
        warnings.catch_warnings(action="ignore"),
        Image.open(io.BytesIO(path.read_bytes()), formats=("PNG", "JPEG", "WEBP")) as opened,
    ):
        if opened.width * opened.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        picture = ImageOps.exif_transpose(opened)
    if picture.mode.startswith("I"):
        # Pillow's conversion would clip 16-bit grey instead of scaling it.
        picture = picture.point(lambda level: level / 257)
    picture = picture.convert("RGBA")
    if not (drawn := picture.getbbox()):
        raise ValueError(f"{path} is wholly transparent")
    picture = picture.crop(drawn)
    picture.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
    return picture
