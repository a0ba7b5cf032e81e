"""What every parser gives."""

from typing import NamedTuple

HEADING_CHARACTERS = 200
"""Anything longer is prose that was only made to look large."""


class Paragraph(NamedTuple):
    text: str
    heading: bool = False
    gap: int = 1
    """The blank lines above it."""


class Refused(Exception):
    """Why the book cannot be read, in words for its owner."""
