"""Turns frames and sound into H.264, Opus and containers."""
