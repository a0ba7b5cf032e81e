"""Keeps each model working: the choice of remedy, and the loop that applies it."""
