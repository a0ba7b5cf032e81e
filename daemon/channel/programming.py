"""Puts on the air the show that the schedule or a `play` calls for, and has the others ready."""

import asyncio
import logging
import math
from collections.abc import Callable, Mapping
from contextlib import suppress

from pydantic import BaseModel, PositiveInt, TypeAdapter, ValidationError

from daemon.api.commands import Play, Refused
from daemon.api.status import Kind, NextSlot, ShowStatus
from daemon.channel.airtime import Airtime
from daemon.channel.show import Common, Show, teller_for, teller_name
from daemon.channel.story_news import StoryNews
from daemon.config.schema import ChannelSettings
from daemon.config.sections.shows import OFF
from daemon.config.timetable import Slot, Timetable
from daemon.store.errors import StoreError
from daemon.store.journal import Journal, Resumed
from daemon.system.errors import UsageError
from daemon.system.tasks import Crew, Wakeup, crew, keep_running
from stages.runtime.backoff import Backoff
from stages.segment import Segment
from stages.story.protocol import Teller

log = logging.getLogger(__name__)

# The wall clock may be set at any time, so it is read again this often.
_LOOK_S = 1.0
_LEAST_WAIT_S = 0.02
_READ_AGAIN_S = 5.0
# The next show is written within this of its time, even if the one on air must pay for it.
_URGENT_S = 900.0
# Within this of a change, the models for the next show are loaded.
_CHANGING_S = 180.0
# A clock that is set back by less than this does not bring the last show back.
_SET_BACK_S = 60.0
_GIVE_UP_S = 120.0
# After a longer stop, nobody is waiting for the rest of a `play`.
_FORGOTTEN_S = 3600.0
_SHOWS, _PLAY = "shows", "play"
_NUMBERS = TypeAdapter(dict[str, PositiveInt])


class _Request(BaseModel):
    show: str | None
    stories: PositiveInt
    paused: bool
    """The channel was paused before."""
    at: float


class Programming:
    """A show that is `None` stands for the channel's own stories."""

    def __init__(
        self,
        settings: ChannelSettings,
        timezone: str | None,
        clock: Callable[[], float],
        common: Common,
        news: StoryNews,
        journal: Journal,
        past: Resumed,
        teller: Teller,
    ) -> None:
        """`clock` gives seconds since 1970. Call `look` before anything else."""
        self.own = Show(None, settings, common, journal, past, teller)
        self.shows: dict[str | None, Show] = {None: self.own}
        self.on_air: Show | None = None
        self.changed: Callable[[], None] = lambda: None
        """Called when another show has the air, or a `play` has begun or ended."""
        self.taken_up: Callable[[], None] = lambda: None
        """Called when a show has joined `shows`."""
        self.troubles: dict[str, str] = {}
        """Why a show cannot be taken up, by its name."""
        self._settings, self._timetable = settings, Timetable(settings.schedule, timezone)
        self._clock, self._common, self._news = clock, common, news
        self._playout = common.playout
        self._slot = self._timetable.at(clock())
        self._last_seq, common.last_story = past.last_seq, past.last_story
        self._numbers: dict[str, int] = {}
        self._request: _Request | None = None
        self._served: _Request | None = None
        self._lead_s = self._heard_at = 0.0
        self._wakeup, self._lineup_changed = Wakeup(), asyncio.Event()
        with suppress(ValidationError):
            self._numbers = _NUMBERS.validate_json(past.notes.get(_SHOWS, "{}"))
        with suppress(ValidationError):
            self._request = _Request.model_validate_json(past.notes.get(_PLAY, ""))
        self._resumed = self._request
        if self._request and abs(clock() - self._request.at) > _FORGOTTEN_S:
            self._drop_request()

    @property
    def notes(self) -> Mapping[str, str]:
        notes = {_SHOWS: _NUMBERS.dump_json(self._numbers).decode()} if self._numbers else {}
        if request := self._request:
            left = {"stories": self.stories_to_play, "at": self._clock()}
            notes[_PLAY] = request.model_copy(update=left).model_dump_json()
        return notes

    @property
    def wanted(self) -> str | None:
        """The name of the show that should be on air, or `OFF`."""
        return self._request.show if self._request else self._slot.show

    @property
    def present(self) -> Show:
        return self.on_air or self.own

    @property
    def is_complete(self) -> bool:
        return len(self.shows) > len(self._settings.shows)

    @property
    def quiet(self) -> bool:
        """A card is on air as planned."""
        return self._playout.complete and not (self._request or self._playout.buffer_s)

    @property
    def stories_to_play(self) -> int:
        airtime = self.on_air.director.airtime if self.on_air else None
        if airtime and self._request and self._request is self._served:
            return airtime.stories_left
        return self._request.stories if self._request else 0

    def title_of(self, show: str | None) -> str:
        return self._settings.show_title(show) if show and show in self._settings.shows else ""

    def listing(self) -> tuple[ShowStatus, ...]:
        ready = {name for name, show in self.shows.items() if show.can_start}
        names = self._settings.shows
        return tuple(ShowStatus(name, self.title_of(name), name in ready) for name in names)

    def next_slot(self) -> NextSlot | None:
        return self._after(self._slot)

    def _after(self, slot: Slot) -> NextSlot | None:
        if slot.end == math.inf:
            return None
        show = self._timetable.after(slot).show
        return NextSlot(self._timetable.local(slot.end).isoformat(), show, self.title_of(show))

    def silence(self) -> tuple[bool, NextSlot | None]:
        """While it is `quiet`: whether the channel is or goes off, and what ends the silence."""
        slot = self._timetable.after(self._slot) if self._next == OFF else self._slot
        return slot.show == OFF, self._after(slot)

    @property
    def _next(self) -> str | None:
        return self._timetable.after(self._slot).show

    def left_s(self) -> float:
        """Of the schedule's slot."""
        return self._slot.end - self._clock()

    def needs(self, kind: Kind) -> bool:
        names = [self.wanted, *[self._next] * (self.left_s() < _CHANGING_S)]
        shows = [self.shows[name] for name in names if name in self.shows]
        return any(kind != "text" or not show.settings.read for show in shows)

    def lead(self, on_air_s: float, waiting_s: float) -> None:
        """What to make beyond the buffer, to air while models that were unloaded come back."""
        settings = self._settings
        goes_off = any(entry.show == OFF for entry in settings.schedule)
        reads = any(show.settings.read for show in self.shows.values())
        self._lead_s = waiting_s if settings.on_demand or goes_off or reads else 0.0
        if show := self.on_air:
            # The opening of its next story is made while it is still on air.
            if not self._request and (left_s := self.left_s()) < _CHANGING_S:
                ready_s = min(left_s, show.shortest_s()) + show.ready_s + self._lead_s
                on_air_s = max(on_air_s, ready_s - show.settings.buffer_s)
            show.flow.lead_s = on_air_s

    def reconfigure(self, settings: ChannelSettings, timezone: str | None) -> None:
        self._settings, self._timetable = settings, Timetable(settings.schedule, timezone)
        self.shows = {k: v for k, v in self.shows.items() if k is None or k in settings.shows}
        for name, show in self.shows.items():
            show.reconfigure(settings.of_show(name))
        self._lineup_changed.set()
        self.look()

    def play(self, command: Play) -> None:
        show = self.wanted if command.show is None else command.show or None
        if command.show and show not in self._settings.shows:
            known = ", ".join(self._settings.shows)
            advice = f"choose from {known}" if known else "this channel has none"
            raise Refused(f"there is no such show; {advice}", 404)
        paused = self._playout.paused or bool(self._request and self._request.paused)
        self._request = _Request(
            show=None if show == OFF else show, stories=command.stories, paused=paused, at=0
        )
        self._heard_at = asyncio.get_running_loop().time()
        with self._playout.held():
            self.look()
            self._playout.resume()
        self.changed()

    def end_play(self) -> None:
        with self._playout.held():
            self._drop_request()
            self.look()
        self.changed()

    def _drop_request(self) -> None:
        request, self._request = self._request, None
        if request and request.paused:
            self._playout.pause()

    def resumed(self) -> None:
        """Whoever resumes during a `play` wants no pause after it."""
        if self._request:
            self._request.paused = False

    def aired(self, segment: Segment, at: str) -> None:
        assert self.on_air
        self._last_seq = segment.seq
        self.on_air.pipeline.started(segment, at)
        self._news.aired(segment, self.on_air.name)
        if self._request:
            self.own.keep()
        self._wakeup.ring()

    def look(self) -> None:
        playout = self._playout
        now, start = self._clock(), self._slot.start
        self._slot = self._timetable.at(start if 0 < start - now < _SET_BACK_S else now)
        with playout.held():
            if not playout.playing:
                self._news.fell_silent()
            if self._request and self._is_over(self._request):
                self._drop_request()
            wanted = self.shows.get(self.wanted)
            if wanted is not self.on_air or self._request is not self._served:
                self._change_to(wanted)
        if not self.on_air:
            playout.switch_off(self.wanted == OFF)
        elif playout.buffer_s > self.left_s() and not (self._request or playout.paused):
            self.on_air.pipeline.top_up()
        self._prepare_others()

    def _is_over(self, request: _Request) -> bool:
        playout, now = self._playout, asyncio.get_running_loop().time()
        if request.show not in (None, *self._settings.shows):
            return True
        if playout.buffer_s or playout.paused or not self._heard_at:
            self._heard_at = now
            return False
        if now - self._heard_at > _GIVE_UP_S:
            log.warning(
                "channel %s: the play command gets no story, and ends", self._common.channel
            )
            return True
        return request is self._served and bool(self.on_air and self.on_air.director.is_done)

    def _change_to(self, show: Show | None) -> None:
        request, after_request = self._request, self._served is not None
        if old := self.on_air:
            if not old.leave_air():
                self._news.fell_silent()
            self._news.left(old.name, for_good=old.name not in self.shows)
        self.on_air, self._served = show, request
        if old or request or self.wanted is not None:
            what = {None: "its own stories", OFF: "nothing"}.get(self.wanted, self.wanted)
            log.info(
                "channel %s plays %s%s", self._common.channel, what, " on request" * bool(request)
            )
        self._common.governor.excuse()
        self._playout.switch_off(self.wanted == OFF)
        if show and request:
            airtime = Airtime(stories=request.stories)
            show.take_air(airtime, self._last_seq, from_the_top=request is not self._resumed)
        elif show:
            airtime = Airtime(self.left_s, show.shortest_s, punctual=not after_request)
            show.take_air(airtime, self._last_seq, from_the_top=False)
        self.changed()

    def _prepare_others(self) -> None:
        """One writes at a time and one reads, the next first, when the models can be spared."""
        on_air, left_s = self.on_air, self.left_s()
        spare = on_air is None or on_air.can_spare_models
        busy: set[bool] = set()
        for show in sorted(self.shows.values(), key=lambda each: each.name != self._next):
            if show is on_air:
                continue
            # The schedule's own show is only interrupted.
            if show.name != self._slot.show and show.tidy():
                self._news.left(show.name, for_good=True)
            show.flow.lead_s, reads = self._lead_s, show.settings.read is not None
            if on_air and not reads:
                show.director.whole_stories |= on_air.director.whole_stories
            urgent = show.name == self._next and left_s < _URGENT_S
            may_write = (spare or urgent) and not show.is_ready and reads not in busy
            show.wait(may_write, left_s if show.name == self._next else math.inf)
            if may_write:
                busy.add(reads)

    async def run(self) -> None:
        async with crew() as tasks:
            tasks.start("lineup", self._keep_lineup(tasks))
            while True:
                self.look()
                ending = self._request or self._news.closing is not None
                left_s = self._playout.left_s if ending and not self._playout.paused else 0.0
                await self._wakeup.wait(
                    max(_LEAST_WAIT_S, min(_LOOK_S, self.left_s(), left_s or math.inf))
                )

    async def _keep_lineup(self, tasks: Crew) -> None:
        """Runs the pipeline of each show that the settings have."""
        running: dict[str | None, Show] = {}

        def failed() -> None:
            log.exception("channel %s failed, and restarts", self._common.channel)

        while True:
            self._lineup_changed.clear()
            for name in [
                name for name, show in running.items() if show is not self.shows.get(name)
            ]:
                del running[name]
                await tasks.stop(f"show {name or ''}")
            missing = [name for name in self._settings.shows if name not in self.shows]
            self.troubles = {k: v for k, v in self.troubles.items() if k in missing}
            for name, show in self.shows.items():
                if name not in running:
                    running[name] = show
                    flow = keep_running(show.pipeline.run, failed, Backoff(0.1, 10))
                    tasks.start(f"show {name or ''}", flow)
            for name in sorted(missing, key=lambda name: name != self.wanted):
                if await self._take_up(name):
                    break
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_READ_AGAIN_S if missing else None):
                        await self._lineup_changed.wait()

    async def _take_up(self, name: str) -> bool:
        common, settings = self._common, self._settings
        if name not in settings.shows:
            return False
        if name not in self._numbers:
            self._numbers[name] = max(self._numbers.values(), default=0) + 1
            self.own.keep()
        journal, own = self.own.journal.of_show(name, self._numbers[name]), settings.of_show(name)
        try:
            past = await journal.resume()
            teller = await asyncio.to_thread(
                teller_for, teller_name(common.channel, name), own, common.gate, common.models, past
            )
        except (StoreError, UsageError) as error:
            if name not in self.troubles:
                log.error("channel %s: the show %s cannot start: %s", common.channel, name, error)
            self.troubles[name] = f"the show {name} cannot start; see the log"
            return False
        if settings is self._settings:
            self.shows[name] = Show(name, own, common, journal, past, teller)
            self.shows[name].keep()
            self.taken_up()
            self.look()
        return True
