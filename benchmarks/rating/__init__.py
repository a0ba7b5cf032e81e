"""Trains and measures the judge of ratings."""
