"""Speech backends and their checks."""
