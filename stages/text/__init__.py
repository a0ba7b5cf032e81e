"""Text backends and their checks."""
