"""All of a channel between its models and its playout: the flow, reruns, and the record."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from daemon.api.status import Kind, timestamp
from daemon.channel.backlog import Backlog
from daemon.channel.director import MARGIN_S, Director, Position, Timeline
from daemon.channel.flow import Flow
from daemon.channel.gate import Gate
from daemon.channel.polls import Air, Polls
from daemon.channel.producer import Producer, blanked, pause_after
from daemon.channel.reruns import Reruns
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.store.dumps import Order
from daemon.store.journal import Journal, Resumed
from daemon.store.records import Item
from daemon.store.reserve import Limits, Rules
from daemon.system.tasks import keep_running
from stages.books.reader import Reader
from stages.runtime.backoff import Backoff
from stages.segment import Segment, Speech
from stages.story.protocol import Forgetting, Teller
from stages.story.recap import recap_of

log = logging.getLogger(__name__)

_LEAST_WAIT_S = 0.25


def _position(channel: str, past: Resumed, gate: Gate) -> Position:
    """The live segment that aired last plays again, unless the air has moved on from it."""
    last = past.last_airing
    inserted = last.inserted if last else 0
    if not past.items:
        return Position(past.next_seq - 1, inserted)
    first = past.items[0]
    has_aired = last is not None and first.seq + inserted <= last.seq
    can_repeat = first.speech and not gate.blocks(first.passage.text)
    if not (last and has_aired) or (last.kind == "live" and can_repeat):
        return Position(first.seq - 1, inserted)
    heard = Segment(channel, first.seq, first.passage, Speech(b""), first.picture)
    return Position(first.seq, inserted, heard)


class Pipeline:
    def __init__(
        self,
        name: str,
        settings: ChannelSettings,
        models: Mapping[Kind, Model],
        gate: Gate,
        journal: Journal,
        past: Resumed,
        teller: Teller,
        timeline: Timeline,
    ) -> None:
        self._name = name
        self._gate = gate
        self._journal = journal
        self._timeline = timeline
        self._changed = asyncio.Event()
        self._recap_wanted = asyncio.Event()
        self._policy = gate.policy
        position = _position(name, past, gate)
        items = past.items[1:] if position.interrupted else past.items
        self._backlog = Backlog(items, past.next_seq)
        self._aired_to = position.last_seq
        self.reruns = Reruns(journal, gate, self._changed)
        self.director = director = Director(
            timeline, self.reruns, settings.buffer_s, self._changed.set, position
        )
        self._producer = Producer(
            models, gate, settings, lambda: director.buffer_s, settings.video.aspect
        )
        self.flow = Flow(
            name, teller, self._producer, director, journal, self._backlog, 0, demand=director
        )
        self.polls = self.flow.polls = Polls(self._air, gate, settings)
        self._vetted_from = past.vetted_from(gate.policy)
        self._distrust(past.policy)
        self.reconfigure(settings)

    def reconfigure(self, settings: ChannelSettings) -> None:
        """Also under the same settings, for moderation may have changed."""
        self._settings = self._producer.persona = self.polls.settings = settings
        self.flow.target_s = self.director.target_s = settings.buffer_s
        self.flow.picture_every_s = settings.picture_every_s
        new_classifier = self._policy != self._gate.policy
        if new_classifier:
            self._vetted_from = None
            self._distrust(self._policy)
            self._policy = self._gate.policy
        self._keep_reserve()
        self.reruns.enabled = settings.reruns
        self.reruns.moderation_changed(new_classifier)
        self.director.screen_held(self._screened)

    def _air(self) -> Air:
        director, timeline = self.director, self._timeline
        behind = director.covering or director.whole_stories or timeline.resting
        return Air(self.flow.written_s, timeline.story, behind, timeline.paused)

    def _screened(self, segment: Segment) -> Segment:
        passage = segment.passage
        if self._gate.blocks(passage.title):
            passage = replace(passage, title="")
        if self._gate.blocks(passage.text):
            return replace(segment, passage=blanked(passage), speech=pause_after(passage))
        return replace(segment, passage=passage)

    def _distrust(self, policy: str | None) -> None:
        """What was written under a looser rating is judged again before it airs."""
        if self._gate.judge:
            trusted = policy is not None and self._gate.trusts(policy)
            since = (self._vetted_from or 0) if trusted else self._backlog.next_seq
            self.flow.judged_from = max(self.flow.judged_from, since)

    def _keep_reserve(self) -> None:
        settings = self._settings
        if self._vetted_from is None and self._gate.follows_policy:
            self._vetted_from = self._backlog.next_seq
        limits = Limits(60 * settings.reserve_minutes, 1e6 * settings.reserve_mb)
        rules = Rules(limits, self._policy, self._vetted_from)
        self._journal.keep_reserve(rules if settings.reruns else None)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(keep_running(self.flow.run, self._story_failed, Backoff(1, 60)))
            tasks.create_task(self.reruns.run())
            tasks.create_task(self._direct())
            tasks.create_task(self._speak_recaps())

    def started(self, segment: Segment, at: str) -> None:
        """Playout has begun a segment."""
        if self._vetted_from is None:
            self._keep_reserve()
        airing = self.director.started(segment.seq)
        self._journal.aired(replace(segment, seq=airing.source), at, airing)
        if airing.kind == "live":
            self._aired_to = airing.source
            self.flow.on_air(airing.source)
            self.reruns.reserve_changed()

    @property
    def unaired(self) -> list[Item]:
        return [item for item in self._backlog if item.seq > self._aired_to]

    def withdraw(self, story: int) -> list[Item] | None:
        """Take a story off the air. If it is no past one, give what left the buffer with it.

        What was written after it goes too, for the model had it before its eyes.
        """
        backlog = self._backlog
        with_later = len(backlog) > 0 and story >= backlog[0].passage.story
        self.reruns.withdraw(story, start_over=self.director.withdraw(story, with_later))
        self.polls.withdraw(story, with_later)
        self.flow.start_over()
        self.flow.governor.excuse()
        return backlog.drop_from(story, self.director.last_seq) if with_later else None

    def forget(self, story: int, dropped: list[Item] | None, sender: str) -> None:
        """The slower half of a dump, which follows `withdraw` at once: the teller and the store."""
        teller, from_seq = self.flow.teller, self._backlog.next_seq if dropped else None
        if isinstance(teller, Forgetting):
            teller.forget(story, with_later=dropped is not None)
        elif dropped is not None:
            teller.new_story()
        # A book's next chapter owes nothing to this one, and the reader has gone past it.
        later = (item.passage for item in dropped or () if item.passage.story > story)
        moved = self._backlog.extend([*later] if isinstance(teller, Reader) else [])
        self._journal.dump(Order(story, from_seq, timestamp(), sender), teller.save(), moved)

    def top_up(self, skipping: bool = False) -> None:
        """A command that uses up the buffer at once calls this first, so that there is no gap."""
        director, covered = self.director, self.director.covering
        now = asyncio.get_running_loop().time()
        director.top_up(now, self._timeline.left_s if skipping else 0.0)
        if skipping:
            self._changed.set()
        if director.to_recap:
            self._recap_wanted.set()
        if director.covering and not covered:
            log.warning("channel %s: live story has run out; playing reruns", self._name)
        elif covered and not director.covering:
            log.info("channel %s: live story is back", self._name)

    async def _direct(self) -> None:
        while True:
            self._changed.clear()
            if not self._timeline.paused:
                self.top_up()
            spare_s = self._timeline.buffer_s - MARGIN_S
            with suppress(TimeoutError):
                # With nothing to spare, only news can help.
                async with asyncio.timeout(max(spare_s, _LEAST_WAIT_S) if spare_s > 0 else 1):
                    await self._changed.wait()

    async def _speak_recaps(self) -> None:
        while True:
            await self._recap_wanted.wait()
            self._recap_wanted.clear()
            if last := self.director.to_recap:
                passage = recap_of(last.passage, self._producer.persona)
                if not await self._gate.passes(passage.text, "recap"):
                    passage = blanked(replace(passage, title=""))
                speech = await self._producer.speak(passage)
                if (still := self.director.to_recap) and still.seq == last.seq:
                    recap = replace(still, passage=passage, speech=speech)
                    self.director.recap = self._screened(recap)

    def _story_failed(self) -> None:
        """A story that trips the teller must not stop this channel for good, or the others."""
        log.exception("channel %s: the story failed; a new one begins", self._name)
        self.flow.teller.new_story()
