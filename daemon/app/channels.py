"""The channels that a config calls for, running, each with its chat."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import dataclass

from daemon.api.control import Control
from daemon.channel.channel import Channel, Shared
from daemon.channel.show import teller_for, teller_name
from daemon.channel.tellers import make_teller
from daemon.config.schema import ChannelSettings, Config
from daemon.store.errors import StoreError
from daemon.store.journal import Journal, Resumed
from daemon.store.store import Store
from daemon.system.tasks import Crew
from daemon.twitch.chat import TwitchChat
from stages.outputs.webrtc.viewers import Viewers
from stages.story.protocol import Teller

log = logging.getLogger(__name__)

_FIRST_READS = 3
_STORY_IN_HAND_S = 20.0


@dataclass(frozen=True)
class Newcomer:
    """All that a new channel needs and that could have failed."""

    journal: Journal
    past: Resumed
    teller: Teller

    @property
    def has_story(self) -> bool:
        """Enough is stored to air while a writer loads and does its first job."""
        return sum(item.duration_s for item in self.past.items[1:]) >= _STORY_IN_HAND_S


async def _first_read(name: str, journal: Journal) -> tuple[Journal, Resumed]:
    for tries_left in reversed(range(_FIRST_READS)):
        try:
            return journal, await journal.resume()
        except StoreError as error:
            if tries_left:
                await asyncio.sleep(0.5)
            else:
                log.error("channel %s: its place cannot be read: %s", name, error)
    return journal.interim(), Resumed()


class Channels:
    def __init__(
        self, control: Control, shared: Shared, store: Store, viewers: Viewers, tasks: Crew
    ) -> None:
        self.by_name: dict[str, Channel] = {}
        self.opened = asyncio.Event()
        self._control = control
        self._shared = shared
        self._store = store
        self._viewers = viewers
        self._tasks = tasks
        self._chats: dict[str, TwitchChat] = {}

    @property
    def warnings(self) -> list[str]:
        chats = [chat.warning for chat in self._chats.values() if chat.warning]
        return chats + [each for channel in self.by_name.values() for each in channel.warnings]

    async def prepare(self, config: Config) -> dict[str, Newcomer]:
        """Do all that can fail or take long, and change nothing. Raises `UsageError`."""
        newcomers, gate = {}, self._shared.gate
        for name, settings in config.channels.items():
            for show in settings.shows:
                await asyncio.to_thread(
                    make_teller, teller_name(name, show), settings.of_show(show), gate
                )
            if name in self.by_name:
                await asyncio.to_thread(make_teller, name, settings, gate)
                continue
            journal, past = await _first_read(name, Journal(self._store, name, config.history))
            models = self._shared.models
            teller = await asyncio.to_thread(teller_for, name, settings, gate, models, past)
            newcomers[name] = Newcomer(journal, past, teller)
        return newcomers

    async def apply(self, config: Config, newcomers: Mapping[str, Newcomer]) -> None:
        for name in {*self.by_name} - {*config.channels}:
            del self.by_name[name]
            await self._stop_chat(name)
            await self._viewers.close_channel(name)
            await self._tasks.stop(f"channel {name}")
        for name, settings in config.channels.items():
            if new := newcomers.get(name):
                self._start(name, settings, new)
            channel = self.by_name[name]
            old_chat = None if new else channel.settings.twitch
            channel.journal.history = config.history
            # A channel that a reload adds had its teller made under the old blocklist.
            if self.opened.is_set() or not new:
                await channel.reconfigure(settings)
            if settings.twitch != old_chat:
                await self._stop_chat(name)
                if settings.twitch:
                    self._chats[name] = TwitchChat(self._control, name, settings.twitch)
                    self._tasks.start(f"chat {name}", self._chats[name].run())

    def _start(self, name: str, settings: ChannelSettings, new: Newcomer) -> None:
        channel = Channel(name, settings, self._shared, new.journal, new.past, new.teller)

        async def run() -> None:
            await self.opened.wait()
            await channel.run()

        self.by_name[name] = channel
        self._tasks.start(f"channel {name}", run())

    async def _stop_chat(self, name: str) -> None:
        self._chats.pop(name, None)
        await self._tasks.stop(f"chat {name}")
