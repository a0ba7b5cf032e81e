"""Logs, metrics and trends."""
