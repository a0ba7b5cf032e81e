"""All channels and the models that they share. This is the `Control` behind HTTP and MQTT."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from daemon.api.commands import (
    AnyCommand,
    ChatDecision,
    ChatSuggest,
    Decision,
    Drill,
    Dump,
    EndPlay,
    Play,
    Rebuild,
    Refused,
    Suggest,
    Transport,
    Vote,
)
from daemon.api.drills import Drills, drills_for
from daemon.api.status import (
    BufferedPassage,
    DumpReport,
    HeldSuggestion,
    Incident,
    SegmentReport,
    Status,
    StoryEvent,
    StorySummary,
)
from daemon.api.trend import Span, Trend
from daemon.app import archive, model_commands
from daemon.app.addresses import is_local, page_url
from daemon.app.channels import Channels
from daemon.app.demand import follow_demand
from daemon.app.directory import StationDirectory, read_brands
from daemon.app.overview import overall_state
from daemon.app.trend_keeper import TrendKeeper
from daemon.app.watch import Watch
from daemon.channel.channel import Shared
from daemon.channel.gate import Gate, blocklist_for
from daemon.config.schema import Config
from daemon.healing.incidents import KEPT_INCIDENTS, Incidents
from daemon.models.roster import Roster, wanted_models
from daemon.observe.metrics import Metrics
from daemon.store import tables
from daemon.store.errors import StoreError
from daemon.store.metrics import StoreMetrics
from daemon.store.rejected import RejectedOutputs
from daemon.store.store import Store
from daemon.system.tasks import Crew
from daemon.workers.system import trim_heap
from stages.faults import Rejected
from stages.graphics.brand import NO_BRAND
from stages.outputs.protocol import Output
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.feed import Feed

_TRIM_S = 30.0
_NO_PHONES = (
    "a poll's QR code leads to this machine alone, so no phone can open it; "
    "set `http.listen` or `http.public_url`"
)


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
    dump: Callable[[str, int], None] = lambda channel, story: None
    story: Callable[[str, StoryEvent], None] = lambda channel, event: None


class Station:
    def __init__(
        self, config: Config, state_dir: Path, store: Store, viewers: Viewers, tasks: Crew
    ) -> None:
        self.config = config
        self._reporting = Reporting()
        self._page_url = page_url(config.http, "")
        self._store = store
        self.directory = StationDirectory(config, store)
        self._viewers = viewers
        self._tasks = tasks
        self._metrics = Metrics()
        self._metrics.register(StoreMetrics(store))
        self._rejected = RejectedOutputs(state_dir, store)
        self._incidents = Incidents(self._metrics, self._record_incident, self._rejected.keep)
        self._roster = Roster(tasks, self._incidents)
        self._gate = Gate(blocklist_for(config), None, self._metrics)
        self.shared = shared = Shared(
            self._roster.models,
            self._gate,
            state_dir,
            lambda: self._reporting.base_url,
            lambda report: self._reporting.segment(report),
            config.webrtc,
            self._report_dump,
            lambda: self._page_url,
            lambda channel, event: self._reporting.story(channel, event),
            lambda: self.config.timezone,
        )
        self._running = Channels(self, shared, store, viewers, tasks)
        self._channels = self._running.by_name
        self._watch = Watch(self._channels, self._roster.models, self._metrics)

    async def start(self) -> None:
        with suppress(StoreError):  # The stored ones stay, and the next start shows them.
            self._incidents.restore(await self._store.read(tables.incidents))
        trends = TrendKeeper(self._metrics.trends, self._store)
        await trends.restore(self.config.channels)
        await self.apply(self.config)
        self._tasks.start("trends", trends.run())
        self._tasks.start("watch", self._watch.run())
        demand = follow_demand(
            self._channels,
            self._roster.models,
            self._viewers.count,
            lambda: self.config.unload_after_s,
        )
        self._tasks.start("demand", demand)
        self._tasks.start("trim", _keep_trimming())

    def open(self, reporting: Reporting) -> None:
        """Nothing airs before this, so that no segment goes unannounced."""
        self._reporting = reporting
        self._page_url = page_url(self.config.http, reporting.base_url)
        self._running.opened.set()

    async def apply(self, config: Config) -> None:
        """Make the station match `config`. `UsageError` leaves it as it was."""
        blocklist = await asyncio.to_thread(blocklist_for, config)
        brands = await read_brands(config)
        newcomers = await self._running.prepare(config)
        self.config = config
        self.directory.apply(config, brands, blocklist)
        writing = (new for name, new in newcomers.items() if not config.channels[name].read)
        self._roster.start_wanted(config, story_in_hand=all(new.has_story for new in writing))
        specs, judged = config.moderation.classifier, "rating" in wanted_models(config)
        self._gate.blocklist = blocklist
        self._gate.use(self._roster.models["moderation"] if specs else None, specs)
        self._gate.judge = self._roster.models["rating"] if judged else None
        await self._running.apply(config, newcomers)
        for name, channel in self._channels.items():
            channel.playout.show_brand(brands[name])
        await self._roster.stop_unwanted(config)

    def _report_dump(self, channel: str, story: int) -> None:
        self.directory.withdraw(channel, story)
        self._reporting.dump(channel, story)

    def _record_incident(self, incident: Incident) -> None:
        self._store.post(lambda db: tables.put_incident(db, incident, KEPT_INCIDENTS))
        self._reporting.incident(incident)

    def status(self) -> Status:
        models = {kind: model.status() for kind, model in self._roster.models.items()}
        channels = {
            name: self.directory.branded(
                name, channel.status(self._viewers.count(name)), self._reporting.base_url
            )
            for name, channel in self._channels.items()
        }
        warnings = (*self._store.warnings, *self._reporting.warnings(), *self._running.warnings)
        warnings += self.directory.warnings
        if is_local(self._page_url) and any(each.votes for each in channels.values()):
            warnings += (_NO_PHONES,)
        troubled = any(
            each.restarting or each.journal.is_interim for each in self._channels.values()
        )
        state = overall_state(models, channels, not (self._store.warnings or troubled))
        return Status(state, models, channels, warnings)

    def alive(self) -> bool:
        return self._watch.alive()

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
        return self._channels[channel].transcript() if channel in self._channels else []

    async def image(self, channel: str, seq: int) -> bytes | None:
        return await self._channels[channel].image(seq) if channel in self._channels else None

    async def audio(self, channel: str, seq: int) -> bytes | None:
        return await self._channels[channel].audio(seq) if channel in self._channels else None

    async def stories(self, channel: str, before: int | None, most: int) -> list[StorySummary]:
        return await archive.stories(self._store, channel, before, most)

    async def book(self, channel: str, story: int) -> str | None:
        brand = self.directory.brands.get(channel, NO_BRAND)
        return await archive.book(self._store, channel, story, brand, self.config.timezone)

    def buffer(self, channel: str) -> list[BufferedPassage]:
        return self._channels[channel].buffer() if channel in self._channels else []

    def buffered_image(self, channel: str, passage: int) -> bytes | None:
        found = self._channels.get(channel)
        return found.buffered_image(passage) if found else None

    async def dumps(self, channel: str, most: int) -> list[DumpReport]:
        return await archive.dumped(self._store, channel, most)

    def suggestions(self, channel: str) -> list[HeldSuggestion]:
        return self._channels[channel].held() if channel in self._channels else []

    async def set_fact(self, channel: str, name: str, value: str) -> None:
        if channel in self._channels:
            await self._channels[channel].set_fact(name, value)

    async def command(self, channel: str, command: AnyCommand, sender: str) -> None:
        if channel not in self._channels:
            raise Refused(f"there is no such channel; choose from {', '.join(self._channels)}", 404)
        match command:
            case ChatSuggest():
                await self._channels[channel].suggest(command.text, sender, command.message)
            case Suggest():
                await self._channels[channel].suggest(command.text, sender)
            case Decision() | ChatDecision():
                self._channels[channel].decide(command)
            case Transport():
                self._channels[channel].transport(command)
            case Play():
                self._channels[channel].programming.play(command)
            case EndPlay():
                self._channels[channel].programming.end_play()
            case Dump():
                await self._channels[channel].dump(command.story, sender)
            case Vote():
                self._channels[channel].vote(command, sender)
                return  # A poll is not stored.
            case Rebuild():
                model_commands.rebuild(self._roster.models, command)
            case Drill():
                await model_commands.drill(self._roster.models, command, self.config.drills)
        # A command that was accepted is on the disk, so it survives a restart.
        await self._store.settled()
