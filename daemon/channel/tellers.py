"""Chooses a channel's source of story."""

import random

from daemon.channel.gate import Gate
from daemon.config.schema import ChannelSettings
from daemon.system.errors import UsageError
from stages.books.reader import Reader
from stages.runtime.textfile import TextFileError
from stages.story.protocol import Teller
from stages.story.teller import Storyteller


def make_teller(
    channel: str, settings: ChannelSettings, gate: Gate, saved: str | None = None
) -> Teller:
    if settings.read is None:
        return Storyteller(channel, settings, saved, random.randrange(2**31), blocks=gate.blocks)
    try:
        return Reader(settings.read, settings, saved)
    except TextFileError as error:
        raise UsageError(f"channels.{channel}.read: {error}") from None
