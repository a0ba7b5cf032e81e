"""The flow of a channel: write, speak and paint ahead of playout, within the buffer's bound."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from daemon.channel.backlog import Backlog
from daemon.channel.governor import Governor
from daemon.channel.polls import Polls
from daemon.channel.producer import Producer, blanked
from daemon.store.records import Item
from daemon.system.tasks import Wakeup
from stages.segment import Passage, Picture, Segment
from stages.story.protocol import Teller

# The bound in seconds would admit any number of very short segments.
_MAX_BACKLOG = 256
_HEAD_START_S = 7.0
_MOST_AHEAD_FOR_PICTURES_S = 300.0


class Player(Protocol):
    @property
    def buffer_s(self) -> float: ...

    def add(self, segment: Segment) -> None: ...

    def illustrate(self, seq: int, picture: Picture) -> None: ...


class Record(Protocol):
    async def wrote(self, teller: str, items: Sequence[Item]) -> None: ...

    def voiced(self, segment: Segment) -> None: ...

    def painted(self, seq: int, picture: Picture) -> None: ...


class Demand(Protocol):
    """What the air needs of the flow beyond a full buffer."""

    @property
    def wanted_s(self) -> float: ...

    @property
    def running_dry(self) -> bool: ...


class Turns(Protocol):
    """Sees each turn of the teller."""

    def before_turn(self) -> None: ...

    def after_turn(self, passages: Sequence[Passage], took_s: float) -> Sequence[Passage]: ...


class Flow:
    """`studio` is the `Producer`, under its released name."""

    def __init__(
        self,
        channel: str,
        teller: Teller,
        studio: Producer,
        player: Player,
        record: Record,
        backlog: Backlog,
        target_s: float,
        demand: Demand | None = None,
    ) -> None:
        self.teller = teller
        self.target_s = target_s
        self.picture_every_s = 0.0
        self.judged_from = 0
        """Earlier segments were written under another rating."""
        self.governor = Governor()
        self.next_teller: Callable[[str], Teller] | None = None
        """Set on reload. It takes over between two turns, from the old teller's saved state."""
        self.teller_changed: Callable[[str], None] = lambda saved: None
        self.polls: Polls | None = None
        self.turns: Turns | None = None
        self.due_s = 0.0
        """How long it will be until its buffer starts to air."""
        self._may_write = True
        self._lead_s = 0.0
        self._channel = channel
        self._producer = studio
        self._player = player
        self._record = record
        self._backlog = backlog
        self._demand = demand
        self._wakeup = Wakeup()
        self._turn: asyncio.Timeout | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._begun = False
        self._has_picture = False
        self._picture_credit_s = 0.0
        self._painting_s = 0.0

    @property
    def lead_s(self) -> float:
        """Made ready beyond the target, to air while unloaded models come back."""
        return self._lead_s

    @lead_s.setter
    def lead_s(self, lead_s: float) -> None:
        before, self._lead_s = self._lead_s, lead_s
        if lead_s > before:
            self._wakeup.ring()

    @property
    def may_write(self) -> bool:
        """While it is false, no turn begins."""
        return self._may_write

    @may_write.setter
    def may_write(self, may_write: bool) -> None:
        self._may_write = may_write
        if may_write:
            self._wakeup.ring()

    def on_air(self, seq: int) -> None:
        self._backlog.on_air(seq)
        self._wakeup.ring()

    async def run(self) -> None:
        while True:
            async with asyncio.TaskGroup() as tasks:
                steps = (self._write(), self._speak(), self._paint())
                self._tasks = [tasks.create_task(step) for step in steps]

    def start_over(self) -> None:
        """Abandon the work under way, for the backlog and the teller have changed under it."""
        self._has_picture = False
        for task in self._tasks:
            task.cancel()

    async def _write(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            if self.polls and await self.polls.hold(self.teller):
                await self._record.wrote(self.teller.save(), ())
            await self._until_room(self._excess_text_s)
            if not self._may_write:
                await self._wakeup.wait()
                continue
            await self._change_teller()
            began = clock()
            if self.turns:
                self.turns.before_turn()
            passages = await self._take_turn()
            if self.turns:
                passages = self.turns.after_turn(passages, clock() - began)
            items = self._backlog.extend(passages)
            if self.polls:
                self.polls.turn_took(clock() - began, sum(item.duration_s for item in items))
            await self._record.wrote(self.teller.save(), items)
            self._wakeup.ring()
            while len(self._backlog) >= _MAX_BACKLOG:
                await self._wakeup.wait()

    async def _take_turn(self) -> Sequence[Passage]:
        try:
            async with asyncio.timeout(None) as self._turn:
                return await self._producer.write(self.teller, self._backlog.unreleased_s)
        except TimeoutError:
            if self._turn and self._turn.expired():
                return ()
            raise
        finally:
            self._turn = None

    def drop_turn(self) -> None:
        """The turn may be waiting for a model that the next teller does not need."""
        if self._turn and not self._turn.expired():
            self._turn.reschedule(0)

    async def _change_teller(self) -> None:
        """In a thread, for it may read a book. A command that comes meanwhile starts it again."""
        while make := self.next_teller:
            saved = self.teller.save()
            teller = await asyncio.to_thread(make, saved)
            if make is self.next_teller and saved == self.teller.save():
                before, self.teller, self.next_teller = self.teller, teller, None
                if teller is not before:
                    self.teller_changed(saved)

    async def _speak(self) -> None:
        while True:
            while (item := self._backlog.next_to_release()) is None:
                await self._wakeup.wait()
            if item.seq < self.judged_from and not await self._producer.suits(item.passage):
                item.passage = blanked(replace(item.passage, title=""))
                item.speech = item.picture = None
            if item.speech and self._producer.now_blocked(item.passage):
                item.speech = None
            if item.speech is None:
                await self._voice(item)
                if not self._begun:
                    await self._head_start()
            self._begun = True
            item.released = True
            self._player.add(self._segment(item))

    async def _voice(self, item: Item) -> None:
        await self._until_room(lambda: self._player.buffer_s - self._wanted_s)
        item.passage = await self._producer.vet(item.passage)
        clock = asyncio.get_running_loop().time
        began = clock()
        item.speech = await self._producer.speak(item.passage, self._is_urgent)
        if self.polls:
            self.polls.voice_took(clock() - began)
        self._record.voiced(self._segment(item))

    def _is_urgent(self) -> bool:
        return self._demand is not None and self._demand.running_dry

    def _segment(self, item: Item) -> Segment:
        assert item.speech
        return Segment(self._channel, item.seq, item.passage, item.speech, item.picture)

    async def _paint(self) -> None:
        clock = asyncio.get_running_loop().time
        took_s = 0.0
        while True:
            while not (item := self._next_to_paint()):
                await self._wakeup.wait()
            if not self._picture_is_due(item):
                item.wants_picture = False
                continue
            began = clock()
            item.picture = await self._producer.paint(item.passage)
            item.wants_picture = False
            # One long wait, for loading or a repair, says little about the next picture.
            took_before_s, took_s = took_s, clock() - began
            self._painting_s = min(took_s, max(took_before_s, 2 * self._painting_s + 2))
            if item.picture:
                self._has_picture |= item.seq >= self._backlog[0].seq
                self._record.painted(item.seq, item.picture)
                if item.released:
                    self._player.illustrate(item.seq, item.picture)

    def _next_to_paint(self) -> Item | None:
        return self._backlog.next_to_paint(self._player.buffer_s + self.due_s, self._painting_s)

    def _picture_is_due(self, item: Item) -> bool:
        """The first is always painted. The others follow the channel's rate, on average."""
        every_s = self.picture_every_s
        # The lower bound is for a reload, which may have shortened the interval.
        credit_s = max(-every_s, min(self._picture_credit_s, every_s))
        affordable = credit_s >= 0 and self.governor.affords_picture(self.target_s)
        due = affordable or not self._has_picture
        self._picture_credit_s = credit_s + item.duration_s - due * every_s
        return due

    async def _head_start(self) -> None:
        """The first segment is short, so it waits for the second, if that is written soon."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_HEAD_START_S):
                while len(self._backlog) < 2:
                    await self._wakeup.wait()
        if len(self._backlog) >= 2 and self._backlog[1].speech is None:
            await self._voice(self._backlog[1])

    @property
    def _wanted_s(self) -> float:
        return max(self.target_s + self.lead_s, self._demand.wanted_s if self._demand else 0.0)

    def _excess_text_s(self) -> float:
        """A picture that comes after its segment is dropped, so a slow painter gets text early."""
        for_pictures_s = min(1.25 * self._painting_s, _MOST_AHEAD_FOR_PICTURES_S)
        for_polls_s = self.polls.lead_s if self.polls else 0.0
        usual_s = self._wanted_s + self._producer.lead_s
        return self.written_s - max(usual_s, for_pictures_s, for_polls_s)

    @property
    def written_s(self) -> float:
        """Of live story that has not aired, spoken or not."""
        return self._player.buffer_s + self._backlog.unreleased_s

    async def _until_room(self, excess_s: Callable[[], float]) -> None:
        while (wait_s := excess_s()) >= 0:
            await self._wakeup.wait(wait_s + 0.25 if self._may_write else None)
