"""What a segment passes through. Nothing here imports the daemon."""

import sys

from stages.runtime.old_names import OldNames

sys.meta_path.insert(0, OldNames())
