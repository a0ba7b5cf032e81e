"""Chooses a channel's source of story."""

import random
from collections.abc import Mapping

from daemon.api.status import Kind
from daemon.channel.gate import ChannelGate, Gate
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.system.errors import UsageError
from stages.books.reader import Reader
from stages.runtime.textfile import TextFileError
from stages.story.planning.choice import ChosenTeller, Writer, writer_of
from stages.story.protocol import Teller


def make_teller(
    channel: str,
    settings: ChannelSettings,
    gate: Gate,
    saved: str | None = None,
    models: Mapping[Kind, Model] | None = None,
    seed: int | None = None,
) -> Teller:
    def writer() -> Writer:
        return writer_of(models["text"].spec) if models and "text" in models else "small"

    if settings.read is None:
        seed = random.randrange(2**31) if seed is None else seed
        blocks = ChannelGate(gate, lambda: settings).blocks
        return ChosenTeller(channel, settings, writer, saved, seed, blocks)
    try:
        return Reader(settings.read, settings, saved)
    except TextFileError as error:
        raise UsageError(f"channels.{channel}.read: {error}") from None
