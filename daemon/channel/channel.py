"""A channel on air: its flow, playout and outputs, and the commands that steer them."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from daemon.api.commands import ChatDecision, Decision, Refused, Transport, Vote
from daemon.api.status import (
    BufferedPassage,
    ChannelStatus,
    HeldSuggestion,
    Kind,
    PollStatus,
    SegmentReport,
    StoryEvent,
)
from daemon.channel.aired import RecentlyAired
from daemon.channel.audience import Audience
from daemon.channel.dumping import Dumping
from daemon.channel.eraser import Eraser
from daemon.channel.facts import LiveFacts
from daemon.channel.flow import Flow
from daemon.channel.gate import ChannelGate, Gate
from daemon.channel.governor import Governor, economy_note
from daemon.channel.outputs import OutputRunner
from daemon.channel.pipeline import Pipeline
from daemon.channel.programming import Programming
from daemon.channel.rest import Rest, lead_for
from daemon.channel.show import Common, teller_for
from daemon.channel.story_news import StoryNews
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.store.errors import StoreError
from daemon.store.journal import Journal, Resumed
from daemon.system.errors import UsageError
from daemon.system.tasks import Crew, crew, keep_running
from stages.graphics.ballot import Ballot
from stages.outputs.protocol import Output, OutputContext
from stages.outputs.recording.output import shelves
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed
from stages.playout.playout import Playout
from stages.runtime.backoff import Backoff
from stages.segment import Aired
from stages.story.protocol import Teller

log = logging.getLogger(__name__)

_READ_AGAIN_S = 5.0
_HAND_OVER_S = 1.0
_PAUSED = "paused"


@dataclass(frozen=True)
class Shared:
    """What all channels of a station use."""

    models: Mapping[Kind, Model]
    gate: Gate
    state_dir: Path
    base_url: Callable[[], str]
    report: Callable[[SegmentReport], None]
    webrtc: WebrtcSettings
    report_dump: Callable[[str, int], None] = lambda channel, story: None
    page_url: Callable[[], str] = str
    """Where viewers reach the page."""
    report_story: Callable[[str, StoryEvent], None] = lambda channel, event: None
    timezone: Callable[[], str | None] = lambda: None
    clock: Callable[[], float] = time.time


class Channel:
    def __init__(
        self,
        name: str,
        settings: ChannelSettings,
        shared: Shared,
        journal: Journal,
        past: Resumed,
        teller: Teller | None = None,
    ) -> None:
        """`teller` is the one for `past`, if it was made ahead and off the event loop."""
        self.name = name
        self.settings = settings
        self.show_settings = settings
        """Those of the show on air."""
        self.feed = Feed()
        self.playout = Playout(self.feed, settings.video, settings.music, self._on_aired)
        self.segments_aired = 0
        self._segments_unspoken = 0
        self._dead_air_before_s = 0.0
        self._failed_at: int | None = None
        self._shared = shared
        self._gate = ChannelGate(shared.gate, lambda: self.show_settings)
        self._aired = RecentlyAired(
            each for each in past.transcript if not self._gate.blocks(f"{each.title}\n{each.text}")
        )
        self.recent = self._aired.reports
        self._audience = Audience(self._gate, settings.audience)
        self._suggestions = self._audience.suggestions
        folder = shared.state_dir / "channels" / name
        context = OutputContext(name, self.feed, settings.video, folder, shared.webrtc)
        self._outputs = OutputRunner(context)
        self._eraser = Eraser(
            lambda: self.journal,
            lambda: shelves((url.get_secret_value() for url in self.settings.outputs), context),
        )
        self._rest = Rest(name, self.playout, self.feed, settings.on_demand)
        self._viewers = 0
        self._governor = Governor()
        self._news = StoryNews(lambda event: shared.report_story(name, event))
        self._facts = LiveFacts(
            name, self._audience, lambda: None if self.playout.resting else self.programming.on_air
        )
        self._dumping = Dumping(self.playout, self._outputs, lambda: self.programming)
        self._take_up(journal, past, teller or self._teller_for(past))

    def _teller_for(self, past: Resumed) -> Teller:
        return teller_for(self.name, self.settings, self._shared.gate, self._shared.models, past)

    def _take_up(self, journal: Journal, past: Resumed, teller: Teller) -> None:
        shared = self._shared
        self.journal = journal
        if _PAUSED in past.notes:
            self.playout.pause()
        self._suggestions.restore(past.notes)
        common = Common(
            self.name,
            shared.models,
            shared.gate,
            self.playout,
            self._governor,
            self._notes,
            self._suggestions.without_withdrawn,
            self._show_poll,
        )
        self.programming = Programming(
            self.settings,
            shared.timezone(),
            shared.clock,
            common,
            self._news,
            journal,
            past,
            teller,
        )
        self.programming.changed = self._show_changed
        self.programming.taken_up = self._purge_withdrawn
        self._purge_withdrawn()
        self.programming.look()
        self._show_poll()
        self._keep()

    @property
    def _pipeline(self) -> Pipeline:
        return self.programming.present.pipeline

    @property
    def _flow(self) -> Flow:
        return self._pipeline.flow

    @property
    def _is_off(self) -> bool:
        return self.programming.on_air is None

    def _show_changed(self) -> None:
        self.show_settings = self.programming.present.settings
        self.follow_audience(self._viewers)  # No passage may start between a `play` and the rest.
        self._facts.show_changed()
        self._show_poll()
        self._keep()

    def _notes(self) -> dict[str, str]:
        programming = self.programming
        if programming.is_complete:
            self._suggestions.forget_used(show.flow.teller for show in programming.shows.values())
        paused = {_PAUSED: ""} if self.playout.paused else {}
        return {**self._suggestions.notes, **programming.notes, **paused}

    def _keep(self) -> None:
        programming = self.programming
        for show in {programming.present, programming.own}:
            show.keep()

    def _purge_withdrawn(self) -> None:
        """The tellers are made anew without the suggestions that have been withdrawn."""
        for show in self.programming.shows.values():
            if self._suggestions.any_withdrawn and not show.settings.read:
                show.renew_teller()

    async def run(self) -> None:
        try:
            await self._outputs.set(self.settings.outputs)
            async with crew() as tasks:
                self._start_shows(tasks)
                tasks.start(f"governor {self.name}", self._govern())
                tasks.start(f"audience {self.name}", self._keep_handing_over())
                tasks.start(f"eraser {self.name}", self._eraser.run())
                if self.journal.is_interim:
                    tasks.start(f"place {self.name}", self._find_place(tasks))
                await keep_running(self.playout.run, self._playout_failed, Backoff(0.1, 10))
        finally:
            await self._outputs.set(())

    def _start_shows(self, tasks: Crew) -> None:
        def failed() -> None:
            log.exception("channel %s failed, and restarts", self.name)

        shows = keep_running(self.programming.run, failed, Backoff(0.1, 10))
        tasks.start(f"shows {self.name}", shows)

    def _playout_failed(self) -> None:
        log.exception("channel %s: its playout failed, and restarts", self.name)
        self._failed_at = self.playout.now
        # The segment on air may be the cause.
        self._pipeline.top_up(skipping=True)
        self.playout.skip()

    @property
    def restarting(self) -> bool:
        """Playout has failed, and its clock has not moved since."""
        return self._failed_at == self.playout.now

    async def _find_place(self, tasks: Crew) -> None:
        """Air from the interim journal until the store gives the channel's own."""
        own = self.journal.own()
        while True:
            await asyncio.sleep(_READ_AGAIN_S)
            with suppress(StoreError, UsageError):
                past = await own.resume()
                if past == Resumed():
                    self.journal.become_own()
                    return
                settings, teller = self.settings, await asyncio.to_thread(self._teller_for, past)
                break
        await tasks.stop(f"shows {self.name}")
        self.playout.drop_waiting()
        await asyncio.sleep(0.1)  # A segment that has just started is still the old pipeline's.
        own.history = self.journal.history
        self._take_up(own, past, teller)
        if settings is not self.settings:
            await self.reconfigure(self.settings)
        self._start_shows(tasks)
        log.info("channel %s is back at its stored place", self.name)

    async def _govern(self) -> None:
        while True:
            await asyncio.sleep(1)
            governor = self._governor
            voice = (model for kind, model in self._shared.models.items() if kind != "image")
            if self.playout.paused or not self.segments_aired:
                continue
            held_up = any(model.held_up_elsewhere for model in voice)
            waits = self.playout.resting or self.playout.complete
            if held_up or waits or self._pipeline.polls.status():
                governor.excuse()
            before = governor.economy
            now = asyncio.get_running_loop().time()
            governor.observe(now, self.buffer_s, self._pipeline.director.wanted_s)
            self.playout.motion = governor.economy == "full"
            if governor.economy != before:
                log.warning("%s", economy_note(self.name, governor.economy))

    def follow_audience(self, viewers: int) -> None:
        now, models = asyncio.get_running_loop().time(), self._shared.models
        self._viewers = viewers
        wanted = not self.settings.on_demand or viewers > 0 or self._outputs.watched
        wanted |= self.programming.stories_to_play > 0
        if self._rest.follow(now, wanted) and not self.playout.paused:
            self._pipeline.top_up()
        load_s = max((each.load_s for kind, each in models.items() if kind != "image"), default=0)
        self.programming.lead(self._rest.lead_s(now, load_s), lead_for(load_s))

    def needs(self, kind: Kind) -> bool:
        """Whether that model must stay loaded, even while it has no job."""
        return self._rest.wanted and self.programming.needs(kind)

    async def reconfigure(self, settings: ChannelSettings) -> None:
        self.settings = settings
        self._audience.reconfigure(settings.audience)
        self.programming.reconfigure(settings, self._shared.timezone())
        self.show_settings = self.programming.present.settings
        await self._outputs.set(settings.outputs)

    @property
    def buffer_s(self) -> float:
        """Of live story."""
        return self._pipeline.director.buffer_s

    @property
    def silent_s(self) -> float:
        """Dead air since the last segment."""
        return self.playout.dead_air_s - self._dead_air_before_s

    @property
    def warnings(self) -> list[str]:
        playing, economy = self.playout.playing, self._governor.economy
        troubles = {
            "its playout has failed, and is being restarted; see the log": self.restarting,
            "its stored place cannot be read; it tells other stories until then": (
                self.journal.is_interim
            ),
            "it has no voice, so the story goes on in captions": playing
            and playing.speech.unspoken,
            self._eraser.trouble: self._eraser.trouble,
            **dict.fromkeys(self.programming.troubles.values(), True),
            "a dump is not on the disk yet, and a restart would undo it": self.journal.is_dumping,
        }
        found = [f"channel {self.name}: {what}" for what, holds in troubles.items() if holds]
        return found + [economy_note(self.name, economy)] * (economy != "full")

    def status(self, viewers: int) -> ChannelStatus:
        story, playing, programming = self.playout.story, self.playout.playing, self.programming
        last = self.recent[-1] if self.recent and story is not None else None
        return ChannelStatus(
            buffer_s=round(self.buffer_s, 1),
            segments_aired=self.segments_aired,
            dead_air_s=round(self.playout.dead_air_s, 2),
            viewers=viewers,
            paused=self.playout.paused,
            title=last.title if last else "",
            text=last.text if last else "",
            outputs=self._outputs.statuses(),
            economy=self._governor.economy,
            rerun=playing is not None and playing.rerun,
            rerun_s=round(self.playout.rerun_s, 2),
            reserve_s=round(self._pipeline.reruns.reserve_s, 1),
            unspoken=playing is not None and playing.speech.unspoken,
            segments_unspoken=self._segments_unspoken,
            approval=self.settings.audience.approval,
            suggestions_held=len(self._suggestions.held),
            story=last.story if last else None,
            dumps=self._dumping.count,
            idle=playing is None,
            votes=self._pipeline.polls.enabled,
            poll=self._poll(),
            resting=self.playout.resting,
            show=programming.wanted,
            show_title=programming.title_of(programming.wanted),
            shows=programming.listing(),
            next_slot=programming.next_slot(),
            quiet=programming.quiet,
            stories_to_play=programming.stories_to_play,
        )

    def outputs(self) -> list[Output]:
        return self._outputs.running()

    def _on_aired(self, aired: Aired) -> None:
        report = self._aired.add(aired, self._shared.base_url())
        self.segments_aired += 1
        self._segments_unspoken += report.unspoken
        self._dead_air_before_s = self.playout.dead_air_s
        self.programming.aired(aired.segment, report.aired_at)
        self.journal.reported(report)
        self._shared.report(report)

    def transcript(self) -> list[SegmentReport]:
        return self._aired.transcript(self._shared.base_url())

    async def image(self, seq: int) -> bytes | None:
        return await self._aired.image(seq, self.journal)

    async def audio(self, seq: int) -> bytes | None:
        return await self._aired.audio(seq, self.journal)

    def transport(self, command: Transport) -> None:
        log.info("channel %s: %s", self.name, command.action)
        match command.action:
            case "pause":
                self.playout.pause()
            case "resume":
                self.programming.resumed()
                self._pipeline.top_up()
                self.playout.resume()
            case "skip":
                self._pipeline.top_up(skipping=True)
                self.playout.skip()
                self._governor.excuse()
            case "new_story":
                self._refuse_if_off()
                self._pipeline.new_story()
                self.playout.announce("A new story is on its way")
        self._keep()

    def _refuse_if_off(self) -> None:
        if self._is_off:
            raise Refused("the channel is off the air", 409)

    def buffer(self) -> list[BufferedPassage]:
        return [
            BufferedPassage(
                item.seq,
                item.passage.story,
                item.passage.title,
                item.passage.text,
                item.passage.scene,
                round(item.duration_s, 1),
                item.picture is not None,
            )
            for item in self._pipeline.unaired
        ]

    def buffered_image(self, passage: int) -> bytes | None:
        found = (item.picture for item in self._pipeline.unaired if item.seq == passage)
        return picture.jpeg if (picture := next(found, None)) else None

    async def dump(self, story: int | None, sender: str) -> None:
        """Remove a story from everywhere; by default the one on air."""
        if not (dumped := await self._dumping.dump(story, sender)):
            return
        self._aired.withdraw(dumped.story)
        if dumped.with_later:
            self._suggestions.withdraw_accepted()
        self._keep()
        self._purge_withdrawn()
        self._eraser.wake()
        self._shared.report_dump(self.name, dumped.story)
        self._news.end(dumped.story, with_title=False)
        log.warning("channel %s: story %d was dumped by %r", self.name, dumped.story, sender)

    def vote(self, vote: Vote, sender: str) -> None:
        self._pipeline.polls.vote(vote, sender)

    def _poll(self) -> PollStatus | None:
        poll = self._pipeline.polls.status()
        return poll and replace(poll, url=f"{self._shared.page_url()}/?vote&channel={self.name}")

    def _show_poll(self) -> None:
        ballot = None
        if poll := self._poll():
            ways, counts = zip(*((each.text, each.votes) for each in poll.options), strict=True)
            in_chat = self.settings.twitch is not None
            ballot = Ballot(
                poll.question, ways, counts, poll.left_s, poll.winner, poll.url, in_chat
            )
        self.playout.show_ballot(ballot)

    async def suggest(self, text: str, sender: str, message: str = "") -> None:
        self._refuse_if_off()
        if self.show_settings.read:
            raise Refused("this channel reads from a file, so it takes no suggestions", 409)
        await self._audience.suggest(text, sender, message)
        self._hand_over()
        self._keep()

    def held(self) -> list[HeldSuggestion]:
        return [HeldSuggestion(each.id, each.text, each.sender) for each in self._suggestions.held]

    def decide(self, decision: Decision | ChatDecision) -> None:
        if isinstance(decision, Decision):
            self._suggestions.decide(decision)
        elif not self._suggestions.decide_in_chat(decision):
            return
        self._hand_over()
        self._keep()
        self._purge_withdrawn()

    def _hand_over(self) -> bool:
        if self._is_off:
            return False
        language = self.show_settings.language_tag
        notices = self._audience.hand_over(self._flow.teller.suggest, language)
        for notice in notices:
            self.playout.announce(notice)
        return bool(notices)

    async def _keep_handing_over(self) -> None:
        while True:
            await asyncio.sleep(_HAND_OVER_S)
            if self._hand_over():
                self._keep()
            await self._facts.catch_up()

    async def set_fact(self, name: str, value: str) -> None:
        await self._facts.set(name, value)
