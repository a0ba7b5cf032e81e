"""Turns written text into the words that a voice is to say. `form.py` is the way in."""
