"""All channels and the models that they share. This is the `Control` behind HTTP and MQTT."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from daemon.api.commands import Command, Drill, Rebuild, Refused, Suggest, Transport
from daemon.api.drills import Drills, drill_target, drills_for
from daemon.api.status import Incident, Kind, SegmentReport, Status, StorySummary
from daemon.api.trend import Span, Trend
from daemon.app.overview import card_for, overall_state
from daemon.channel.channel import Channel, Shared
from daemon.channel.gate import Gate
from daemon.channel.governor import economy_note
from daemon.channel.tellers import make_teller
from daemon.config.schema import ChannelSettings, Config
from daemon.healing.incidents import KEPT_INCIDENTS, Incidents
from daemon.models.model import Model
from daemon.models.roster import Roster
from daemon.observe.metrics import Metrics
from daemon.store import archive, tables
from daemon.store.errors import StoreError
from daemon.store.journal import Journal, Resumed
from daemon.store.metrics import StoreMetrics
from daemon.store.rejected import RejectedOutputs
from daemon.store.store import Store
from daemon.system.tasks import Crew
from daemon.twitch.chat import TwitchChat
from daemon.workers.system import trim_heap
from stages.faults import Fault, Rejected
from stages.moderation.blocklist import Blocklist
from stages.outputs.protocol import Output
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.feed import Feed

log = logging.getLogger(__name__)

_TICK_S = 0.25
_TRIM_S = 30.0
_STUCK_S = 5.0
_DRILL_S = 60.0
_ARCHIVE_S = 8.0
_BOOK_PICTURE_BYTES = 12_000_000
T = TypeVar("T")


async def _keep_trimming() -> None:
    """Each thread that handles pictures would keep the most memory that it ever needed."""
    while True:
        await asyncio.sleep(_TRIM_S)
        await asyncio.to_thread(trim_heap)


@dataclass(frozen=True)
class Reporting:
    """Where news goes."""

    base_url: str = ""
    segment: Callable[[SegmentReport], None] = lambda report: None
    incident: Callable[[Incident], None] = lambda incident: None
    warnings: Callable[[], list[str]] = list


class Station:
    def __init__(
        self, config: Config, state_dir: Path, store: Store, viewers: Viewers, tasks: Crew
    ) -> None:
        self.config = config
        self._reporting = Reporting()
        self._opened = asyncio.Event()
        self._store = store
        self._viewers = viewers
        self._tasks = tasks
        self._metrics = Metrics()
        self._metrics.register(StoreMetrics(store))
        self._rejected = RejectedOutputs(state_dir, store)
        self._incidents = Incidents(self._metrics, self._record_incident, self._rejected.keep)
        self._roster = Roster(tasks, self._incidents)
        self._gate = Gate(Blocklist(config.moderation), None, self._metrics)
        self._shared = Shared(
            self._roster.models,
            self._gate,
            state_dir,
            lambda: self._reporting.base_url,
            lambda report: self._reporting.segment(report),
            config.webrtc,
        )
        self._channels: dict[str, Channel] = {}
        self._chats: dict[str, TwitchChat] = {}
        self._clocks: dict[str, tuple[int, float]] = {}

    async def start(self) -> None:
        self._incidents.restore(await self._store.ask(tables.incidents) or ())
        await self.apply(self.config)
        self._tasks.start("station", self._watch())
        self._tasks.start("trim", _keep_trimming())

    def open(self, reporting: Reporting) -> None:
        """Nothing airs before this, so that no segment goes unannounced."""
        self._reporting = reporting
        self._opened.set()

    async def _run_channel(self, channel: Channel) -> None:
        await self._opened.wait()
        await channel.run()

    async def apply(self, config: Config) -> None:
        """Make the station match `config`. `UsageError` leaves it as it was."""
        for name, settings in config.channels.items():
            await asyncio.to_thread(make_teller, name, settings, self._gate)
        self._gate.blocklist = Blocklist(config.moderation)
        self.config = config
        self._roster.start_wanted(config)
        wants_classifier = bool(config.moderation.classifier)
        self._gate.classifier = self._roster.models["moderation"] if wants_classifier else None
        for name in {*self._channels} - {*config.channels}:
            await self._remove(name)
        for name, settings in config.channels.items():
            await self._set_channel(name, settings)
        await self._roster.stop_unwanted(config)

    async def _set_channel(self, name: str, settings: ChannelSettings) -> None:
        channel = self._channels.get(name)
        old_chat = channel.settings.twitch if channel else None
        if channel:
            channel.journal.history = self.config.history
            await channel.reconfigure(settings)
        else:
            journal = Journal(self._store, name, self.config.history)
            try:
                past = await journal.resume()
            except StoreError as error:
                log.error("channel %s: its place cannot be read: %s", name, error)
                journal, past = journal.interim(), Resumed()
            channel = Channel(name, settings, self._shared, journal, past)
            self._channels[name] = channel
            self._show_card(channel)
            self._tasks.start(f"channel {name}", self._run_channel(channel))
        if settings.twitch != old_chat:
            await self._stop_chat(name)
            if settings.twitch:
                self._chats[name] = TwitchChat(self, name, settings.twitch)
                self._tasks.start(f"chat {name}", self._chats[name].run())

    async def _stop_chat(self, name: str) -> None:
        self._chats.pop(name, None)
        await self._tasks.stop(f"chat {name}")

    async def _remove(self, name: str) -> None:
        del self._channels[name]
        self._clocks.pop(name, None)
        self._metrics.trends.forget(name)
        await self._stop_chat(name)
        await self._viewers.close_channel(name)
        await self._tasks.stop(f"channel {name}")

    async def _watch(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            for name, channel in self._channels.items():
                self._show_card(channel)
                if channel.segments_aired:
                    self._metrics.trends.buffered(name, channel.playout.buffer_s)
                if self._clocks.get(name, (-1, 0.0))[0] != channel.playout.now:
                    self._clocks[name] = (channel.playout.now, clock())
            due = clock() + _TICK_S
            await asyncio.sleep(_TICK_S)
            self._metrics.loop_lag_seconds.observe(max(0.0, clock() - due))

    def _show_card(self, channel: Channel) -> None:
        models = {kind: model.status() for kind, model in self._roster.models.items()}
        last = channel.recent[-1] if channel.recent else None
        has_picture = last is not None and last.image_backend is not None
        card = card_for(
            channel.settings.premise, models, last is not None, has_picture, channel.silent_s
        )
        channel.playout.show_card(card)

    def _record_incident(self, incident: Incident) -> None:
        self._store.post(lambda db: tables.put_incident(db, incident, KEPT_INCIDENTS))
        self._reporting.incident(incident)

    def status(self) -> Status:
        models = {kind: model.status() for kind, model in self._roster.models.items()}
        channels = {
            name: channel.status(self._viewers.count(name))
            for name, channel in self._channels.items()
        }
        chats = [chat.warning for chat in self._chats.values() if chat.warning]
        economies = {name: each.economy for name, each in channels.items()}
        slow = [economy_note(name, each) for name, each in economies.items() if each != "full"]
        warnings = (*self._store.warnings, *self._reporting.warnings(), *chats, *slow)
        state = overall_state(models, channels, not self._store.warnings)
        return Status(state, models, channels, warnings)

    def alive(self) -> bool:
        now = asyncio.get_running_loop().time()
        return all(now - moved_at < _STUCK_S for _, moved_at in self._clocks.values())

    def incidents(self) -> list[Incident]:
        return self._incidents.all()

    async def rejected(self, incident: str) -> Rejected | None:
        found = self._incidents.find(incident)
        return await self._rejected.find(incident, found.rejected) if found else None

    def trend(self, span: Span) -> Trend:
        return self._metrics.trends.over(span)

    def drills(self) -> Drills:
        models = self._roster.models.items()
        faults = {kind: drills_for(kind, model.status().backend) for kind, model in models}
        return Drills(self.config.drills, faults)

    def metrics(self) -> bytes:
        return self._metrics.render(self.status())

    def feed(self, channel: str) -> Feed | None:
        return self._channels[channel].feed if channel in self._channels else None

    def running_outputs(self, channel: str) -> list[Output]:
        return self._channels[channel].outputs() if channel in self._channels else []

    def recent(self, channel: str) -> list[SegmentReport]:
        return list(self._channels[channel].recent) if channel in self._channels else []

    async def image(self, channel: str, seq: int) -> bytes | None:
        return await self._channels[channel].image(seq) if channel in self._channels else None

    async def audio(self, channel: str, seq: int) -> bytes | None:
        return await self._channels[channel].audio(seq) if channel in self._channels else None

    async def stories(self, channel: str, before: int | None, most: int) -> list[StorySummary]:
        return await self._look_up(lambda db: archive.stories(db, channel, before, most))

    async def book(self, channel: str, story: int) -> str | None:
        return await self._look_up(
            lambda db: archive.story_book(db, channel, story, _BOOK_PICTURE_BYTES)
        )

    async def _look_up(self, read: Callable[[tables.Db], T]) -> T:
        # In a list, to tell a store that does not answer from an answer of `None`.
        if (found := await self._store.ask(lambda db: [read(db)], _ARCHIVE_S)) is None:
            raise Refused("the store cannot be read now; /api/status has any warning", 503)
        return found[0]

    async def set_fact(self, channel: str, name: str, value: str) -> None:
        if channel in self._channels:
            await self._channels[channel].set_fact(name, value)

    async def command(self, channel: str, command: Command, sender: str) -> None:
        if channel not in self._channels:
            raise Refused(f"there is no such channel; choose from {', '.join(self._channels)}", 404)
        match command:
            case Suggest():
                await self._channels[channel].suggest(command.text, sender)
            case Transport():
                self._channels[channel].transport(command)
            case Rebuild():
                self._model(command.model).rebuild()
            case Drill():
                await self._drill(command)

    def _model(self, kind: Kind) -> Model:
        if kind not in self._roster.models:
            raise Refused(f"model: this config runs no {kind} model", 409)
        return self._roster.models[kind]

    async def _drill(self, drill: Drill) -> None:
        if not self.config.drills:
            raise Refused("drills are off; set `drills: true` in the config", 403)
        kind = drill_target(drill)
        model = self._model(kind)
        if (state := model.status().state) not in ("healthy", "fallback"):
            raise Refused(f"the {kind} model is {state}; try again when it is healthy", 409)
        try:
            async with asyncio.timeout(_DRILL_S):
                await model.drill(drill.fault)
        except Fault as fault:
            raise Refused(fault.detail, 409) from None
        except TimeoutError:
            raise Refused(f"the {kind} model stayed busy; nothing was injected", 409) from None
