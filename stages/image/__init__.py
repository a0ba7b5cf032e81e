"""Image backends and their checks."""
