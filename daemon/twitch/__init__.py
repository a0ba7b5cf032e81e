"""Suggestions and moderator commands from Twitch chat."""
