"""The running service."""

from typing import TYPE_CHECKING

from stages.runtime.old_names import old_names_of

if not TYPE_CHECKING:  # A type checker would take any name for present.
    __getattr__ = old_names_of(__name__)
