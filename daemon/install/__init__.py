"""Installs storycast as a systemd service."""
