"""Reads a channel's logo from its file."""

import logging
from functools import lru_cache
from pathlib import Path

from daemon.config.schema import ChannelSettings
from stages.graphics.brand import Brand, Logo
from stages.image.artwork import read_artwork

log = logging.getLogger(__name__)


@lru_cache(maxsize=256)
def _logo(path: Path, changed_ns: int, size: int) -> Logo:
    """The time and size are part of the key, so that a file is read again once it is edited."""
    return Logo.of(read_artwork(path))


def read_brand(settings: ChannelSettings) -> Brand:
    """A logo that cannot be read is logged and left out: it is no reason to leave the air."""
    logo = None
    if path := settings.logo:
        try:
            facts = path.stat()
            logo = _logo(path, facts.st_mtime_ns, facts.st_size)
        except OSError as error:
            log.warning("the logo is left out: %s: %s", path, error.strerror)
        except ValueError as error:
            log.warning("the logo is left out: %s", error)
    return Brand(settings.title or "", logo)
