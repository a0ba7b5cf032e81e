"""What a segment passes through. Nothing here imports the daemon."""

import sys
from typing import TYPE_CHECKING

from stages.runtime.old_names import OldNames, old_names_of

sys.meta_path.insert(0, OldNames())
if not TYPE_CHECKING:  # A type checker would take any name for present.
    __getattr__ = old_names_of(__name__)
