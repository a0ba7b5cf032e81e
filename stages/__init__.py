"""What a segment passes through. Nothing here imports the daemon."""
