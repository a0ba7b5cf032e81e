"""The running service."""

import stages  # noqa: F401 - It makes the names of earlier releases importable, ours too.
