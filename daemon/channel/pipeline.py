"""All of a show between its models and its playout: the flow, reruns, and the record."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from daemon.api.status import Kind, timestamp
from daemon.channel.airtime import Airtime
from daemon.channel.backlog import Backlog
from daemon.channel.director import MARGIN_S, Director, Position, Timeline
from daemon.channel.flow import Flow
from daemon.channel.gate import Gate
from daemon.channel.polls import Air, Polls
from daemon.channel.producer import Producer, blanked, pause_after
from daemon.channel.reruns import Reruns
from daemon.channel.retelling import Retelling
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.store.dumps import Order
from daemon.store.journal import Journal, Resumed
from daemon.store.records import Item
from daemon.store.reserve import Limits, Rules
from daemon.system.tasks import keep_running
from stages.books.reader import Reader
from stages.runtime.backoff import Backoff
from stages.segment import Picture, Segment, Speech
from stages.story.protocol import Forgetting, Teller
from stages.story.recap import recap_of

log = logging.getLogger(__name__)

FINISHED = "finished"
"""The note of the last live segment that was heard to its end before the show left the air."""
_LEAST_WAIT_S = 0.25
# A poll needs its time, and then scenes for the way that has won.
_POLL_AND_ENDING_S = 180.0


def _position(channel: str, past: Resumed, gate: Gate) -> Position:
    """The live segment that aired last plays again, unless the air has moved on from it."""
    last = past.last_airing
    inserted = last.inserted if last else 0
    if not past.items:
        return Position(past.next_seq - 1, inserted)
    first = past.items[0]
    has_aired = last is not None and first.seq + inserted <= last.seq
    finished = past.notes.get(FINISHED) == str(first.seq)
    if finished and last and last.kind == "live":
        return Position(first.seq, inserted)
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
        items = [item for item in past.items if item.seq > position.last_seq]
        self.backlog = Backlog(items, past.next_seq)
        self._aired_to = position.last_seq
        last = past.last_airing
        self._heard_to = max(position.last_seq, last.seq - last.inserted if last else 0)
        self._heard = next(
            (each.passage for each in past.items if each.seq <= self._heard_to), None
        )
        # If the channel's last segment was this show's, one that was cut short keeps its number.
        self._left_at = last.seq if last else None if journal.base else 0
        self._retelling_wanted = asyncio.Event()
        self.not_retold: Callable[[], None] = lambda: None
        """Called when the story cannot be played from its beginning after all."""
        self.reruns = Reruns(journal, gate, self._changed)
        self.director = director = Director(
            timeline, self.reruns, settings.buffer_s, self._changed.set, position
        )
        self._producer = Producer(
            models,
            gate,
            settings,
            lambda: director.buffer_s + self.flow.due_s,
            settings.video.aspect,
        )
        self.flow = Flow(
            name, teller, self._producer, director, journal, self.backlog, 0, demand=director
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
        written_s, airtime = self.flow.written_s, director.airtime
        ending = not airtime or airtime.left_s() - written_s < _POLL_AND_ENDING_S
        return Air(written_s, timeline.story, behind or ending, timeline.paused)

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
            since = (self._vetted_from or 0) if trusted else self.backlog.next_seq
            self.flow.judged_from = max(self.flow.judged_from, since)

    def _keep_reserve(self) -> None:
        settings = self._settings
        if self._vetted_from is None and self._gate.follows_policy:
            self._vetted_from = self.backlog.next_seq
        limits = Limits(60 * settings.reserve_minutes, 1e6 * settings.reserve_mb)
        rules = Rules(limits, self._policy, self._vetted_from)
        self._journal.keep_reserve(rules if settings.reruns else None)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(keep_running(self.flow.run, self._story_failed, Backoff(1, 60)))
            tasks.create_task(self.reruns.run())
            tasks.create_task(self._direct())
            tasks.create_task(self._speak_recaps())
            tasks.create_task(self._read_retellings())

    def started(self, segment: Segment, at: str) -> None:
        """Playout has begun a segment."""
        if self._vetted_from is None:
            self._keep_reserve()
        airing = self.director.started(segment.seq)
        self._journal.aired(replace(segment, seq=airing.source), at, airing)
        if airing.kind == "live":
            self._aired_to = self._heard_to = airing.source
            self._heard = segment.passage
            self.flow.on_air(airing.source)
            self.reruns.reserve_changed()

    @property
    def unaired(self) -> list[Item]:
        return [item for item in self.backlog if item.seq > self._aired_to]

    @property
    def waiting(self) -> list[Item]:
        """What is written and has not been handed to playout."""
        return [item for item in self.backlog if item.seq > self.director.last_seq]

    @property
    def unheard(self) -> list[Item]:
        """Unlike `unaired`, this leaves out a segment that was cut short and will air again."""
        return [item for item in self.backlog if item.seq > self._heard_to]

    @property
    def unbegun(self) -> list[Item]:
        """The stories of which nothing has aired."""
        begun = self._heard.story if self._heard else None
        return [item for item in self.unheard if item.passage.story != begun]

    @property
    def mid_story(self) -> bool:
        """The next live segment will not open a story."""
        if not self._heard:
            return False
        waiting = self.waiting
        return not (waiting[0].passage.opens_story if waiting else self._heard.closes_story)

    @property
    def between_stories(self) -> bool:
        """The next passage that is written will open a story."""
        last = self.backlog[-1].passage if len(self.backlog) else self._heard
        return last is None or last.closes_story

    def take_air(self, airtime: Airtime, last_seq: int, from_the_top: bool) -> None:
        director, self._producer.on_air = self.director, True
        goes_on = last_seq == self._left_at and not from_the_top
        director.take_air(airtime, None if goes_on else last_seq)
        # With the models in trouble, a whole rerun serves better than a story that will break off.
        in_trouble = director.covering and self.reruns.next
        if from_the_top and self._heard and self.mid_story and not in_trouble:
            end = director.last_seq + 1
            vetted = range((self._vetted_from or end) if self._policy else 0, end)
            director.covering, director.recap = False, None
            director.retelling = Retelling(self._journal, self._heard.story, vetted, self._screened)
        self.top_up()
        self._changed.set()

    def leave_air(self, cut: Segment | None, picture: Picture | None) -> None:
        self._left_at, self._producer.on_air = None, False
        self.director.leave_air(cut, picture)

    def stand_by(self) -> None:
        """Start off the air, and unable to write."""
        self.director.airtime, self._producer.on_air, self.flow.may_write = None, False, False

    def new_story(self) -> None:
        """One that was asked for and is dropped does not count."""
        airtime = self.director.airtime
        if airtime and not (self.between_stories or self.unbegun):
            airtime.stories += 1
        self.flow.teller.new_story()

    def renumber(self, by: int) -> None:
        """Add to the numbers of the `unbegun` stories. None of them may be with playout."""
        items = self.unbegun
        self.flow.start_over()
        for item in items:
            item.passage = replace(item.passage, story=item.passage.story + by)
        self.director.renumber(items[0].seq, by)
        self._journal.rewrite(self.flow.teller.save(), items)

    def replace_unheard(self, items: Sequence[Item]) -> None:
        """Go on with these after what has aired. No live segment may be with playout."""
        seq = self._aired_to = self._heard_to
        self._left_at = None
        doubted = any(item.seq < self.flow.judged_from for item in items)
        self.flow.start_over()
        self.director.start_after(seq)
        self.backlog.start_after(seq, items)
        self.flow.judged_from = (
            self.backlog.next_seq if doubted else min(self.flow.judged_from, seq)
        )
        if not (items and items[0].passage.story == (self._heard and self._heard.story)):
            self._heard = None
        self._journal.rewrite(self.flow.teller.save(), [*self.backlog], from_seq=seq + 1)
        for item in self.backlog:
            if item.speech:
                self._journal.voiced(Segment(self._name, item.seq, item.passage, item.speech))
            if item.picture:
                self._journal.painted(item.seq, item.picture)

    def withdraw(self, story: int) -> list[Item] | None:
        """Take a story off the air. If it is no past one, give what left the buffer with it.

        What was written after it goes too, for the model had it before its eyes.
        """
        backlog = self.backlog
        with_later = len(backlog) > 0 and story >= backlog[0].passage.story
        self.reruns.withdraw(story, start_over=self.director.withdraw(story, with_later))
        self.polls.withdraw(story, with_later)
        self.flow.start_over()
        self.flow.governor.excuse()
        if self._heard and self._heard.story == story:
            self._heard = None
        if not with_later:
            return None
        last_seq = self.director.last_seq
        self._aired_to, self._heard_to = (
            min(self._aired_to, last_seq),
            min(self._heard_to, last_seq),
        )
        return backlog.drop_from(story, last_seq)

    def forget(self, story: int, dropped: list[Item] | None, sender: str) -> None:
        """The slower half of a dump, which follows `withdraw` at once: the teller and the store."""
        teller, from_seq = self.flow.teller, self.backlog.next_seq if dropped else None
        if isinstance(teller, Forgetting):
            teller.forget(story, with_later=dropped is not None)
        elif dropped is not None:
            teller.new_story()
        # A book's next chapter owes nothing to this one, and the reader has gone past it.
        later = (item.passage for item in dropped or () if item.passage.story > story)
        moved = self.backlog.extend([*later] if isinstance(teller, Reader) else [])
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
        if director.retelling:
            self._retelling_wanted.set()
        if director.covering and not covered:
            log.warning("channel %s: live story has run out; playing reruns", self._name)
        elif covered and not director.covering:
            log.info("channel %s: live story is back", self._name)

    async def _direct(self) -> None:
        while True:
            self._changed.clear()
            if not self.director.airtime:
                await self._changed.wait()
                continue
            if not self._timeline.paused:
                self.top_up()
            spare_s = self._timeline.buffer_s - MARGIN_S
            with suppress(TimeoutError):
                # With nothing to spare, only news can help.
                async with asyncio.timeout(max(spare_s, _LEAST_WAIT_S) if spare_s > 0 else 1):
                    await self._changed.wait()

    async def _read_retellings(self) -> None:
        while True:
            await self._retelling_wanted.wait()
            self._retelling_wanted.clear()
            while (retelling := self.director.retelling) and retelling.wants_more:
                await retelling.read_more()
                if retelling.impossible and retelling is self.director.retelling:
                    self.not_retold()
                self._changed.set()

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
