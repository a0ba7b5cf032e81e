"""Model processes and their supervision."""
