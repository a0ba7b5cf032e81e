"""Reads a file aloud in place of a story that a model writes."""
