"""A channel's `twitch` section of the config file."""

from stages.settings import Settings


class TwitchSettings(Settings):
    channel: str
