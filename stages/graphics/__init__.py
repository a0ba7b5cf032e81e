"""Draws each frame: pictures, captions and cards."""
