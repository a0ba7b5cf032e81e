"""Reads a book aloud in place of a story that a model writes."""
