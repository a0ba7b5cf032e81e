"""What `render` and `tell` share: one channel's story, with no clock and no stored state."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import dataclass

from daemon.api.status import Kind
from daemon.channel.gate import ChannelGate, Gate, blocklist_for
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.config.schema import Config
from daemon.healing.incidents import Incidents
from daemon.models.roster import Roster
from daemon.observe.metrics import Metrics
from daemon.system.errors import Failure
from daemon.system.tasks import Crew
from stages.books.reader import Reader
from stages.segment import Passage
from stages.story.protocol import Teller

# Nobody waits for a file as for a stream: a model that stays down ends the work.
_DOWN_S = 20.0
_NO_SEGMENT_S = 1800.0


@dataclass(frozen=True)
class OfflineChannel:
    roster: Roster
    producer: Producer
    teller: Teller

    async def passages(self, once: bool = False) -> AsyncIterator[Passage]:
        """With `once`, a book ends at its end instead of starting again."""
        while True:
            for passage in await self.producer.write(self.teller):
                yield await self.producer.vet(passage)
            if once and isinstance(self.teller, Reader) and self.teller.at_end():
                return
            await asyncio.sleep(0)  # A book waits for no model, and must let a signal in.

    async def watch(
        self, work: str, done_s: Callable[[], float], progress: Callable[[str], None]
    ) -> None:
        """Raise `Failure` once `work` cannot go on. `progress` gets what is loading, or ''."""
        down_s = idle_s = last_s = 0.0
        while True:
            models = {kind: model.status() for kind, model in self.roster.models.items()}
            loading = [model.detail for model in models.values() if model.state == "loading"]
            down = [
                f"{kind}: {model.detail}" for kind, model in models.items() if model.state == "down"
            ]
            down_s = down_s + 0.5 if down else 0.0
            idle_s = idle_s + 0.5 if done_s() == last_s and not loading else 0.0
            last_s = done_s()
            if down_s > _DOWN_S or idle_s > _NO_SEGMENT_S:
                raise Failure(f"{work} cannot go on. {down[0] if down else 'No segment comes'}")
            progress(", ".join(loading))
            await asyncio.sleep(0.5)


def start_channel(
    tasks: Crew,
    config: Config,
    channel: str,
    without: Collection[Kind] = (),
    seed: int | None = None,
) -> OfflineChannel:
    settings = config.channels[channel]
    metrics = Metrics()
    roster = Roster(tasks, Incidents(metrics, lambda incident: None), on_air=False)
    roster.start_wanted(config.model_copy(update={"channels": {channel: settings}}), without)
    shared = Gate(blocklist_for(config), roster.models.get("moderation"), metrics)
    shared.judge = roster.models.get("rating")
    gate = ChannelGate(shared, lambda: settings)
    teller = make_teller(channel, settings, gate, models=roster.models, seed=seed)
    # With no clock, the teller has as much time as a channel whose buffer is full.
    producer = Producer(
        roster.models, gate, settings, lambda: settings.buffer_s, settings.video.aspect
    )
    return OfflineChannel(roster, producer, teller)
