"""The flow of a channel: write, speak and paint ahead of playout, within the buffer's bound."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from daemon.channel.backlog import Backlog
from daemon.channel.governor import Governor
from daemon.channel.producer import Producer
from daemon.store.records import Item
from daemon.system.tasks import Wakeup
from stages.segment import Picture, Segment
from stages.story.protocol import Teller

# The bound in seconds would admit any number of very short segments.
_MAX_BACKLOG = 256
_HEAD_START_S = 7.0


class Player(Protocol):
    @property
    def buffer_s(self) -> float: ...

    def add(self, segment: Segment) -> None: ...

    def illustrate(self, seq: int, picture: Picture) -> None: ...


class Record(Protocol):
    async def wrote(self, teller: str, items: Sequence[Item]) -> None: ...

    def voiced(self, segment: Segment) -> None: ...

    def painted(self, seq: int, picture: Picture) -> None: ...


class Flow:
    def __init__(
        self,
        channel: str,
        teller: Teller,
        studio: Producer,
        player: Player,
        record: Record,
        backlog: Backlog,
        target_s: float,
    ) -> None:
        self.teller = teller
        self.target_s = target_s
        self.picture_every_s = 0.0
        self.governor = Governor()
        self.next_teller: Callable[[str], Teller] | None = None
        """Set on reload. It takes over between two turns, from the old teller's saved state."""
        self._channel = channel
        self._producer = studio
        self._player = player
        self._record = record
        self._backlog = backlog
        self._wakeup = Wakeup()
        self._begun = False
        self._has_picture = False
        self._picture_credit_s = 0.0

    def on_air(self, seq: int) -> None:
        self._backlog.on_air(seq)
        self._wakeup.ring()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._write())
            tasks.create_task(self._speak())
            tasks.create_task(self._paint())

    async def _write(self) -> None:
        while True:
            await self._until_room(lambda: self._player.buffer_s + self._backlog.unreleased_s)
            if self.next_teller:
                self.teller, self.next_teller = self.next_teller(self.teller.save()), None
            items = self._backlog.extend(await self._producer.write(self.teller))
            await self._record.wrote(self.teller.save(), items)
            self._wakeup.ring()
            while len(self._backlog) >= _MAX_BACKLOG:
                await self._wakeup.wait()

    async def _speak(self) -> None:
        while True:
            while (item := self._backlog.next_to_release()) is None:
                await self._wakeup.wait()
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
        await self._until_room(lambda: self._player.buffer_s)
        item.passage = await self._producer.vet(item.passage)
        item.speech = await self._producer.speak(item.passage)
        self._record.voiced(self._segment(item))

    def _segment(self, item: Item) -> Segment:
        assert item.speech
        return Segment(self._channel, item.seq, item.passage, item.speech, item.picture)

    async def _paint(self) -> None:
        clock = asyncio.get_running_loop().time
        takes_s = 0.0
        while True:
            while (item := self._backlog.next_to_paint(self._player.buffer_s, takes_s)) is None:
                await self._wakeup.wait()
            if not self._picture_is_due(item):
                item.wants_picture = False
                continue
            began = clock()
            item.picture = await self._producer.paint(item.passage)
            item.wants_picture = False
            # One long wait, for loading or a repair, says little about the next picture.
            takes_s = min(clock() - began, 2 * takes_s + 2)
            if item.picture:
                self._has_picture = True
                self._record.painted(item.seq, item.picture)
                if item.released:
                    self._player.illustrate(item.seq, item.picture)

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

    async def _until_room(self, ahead_s: Callable[[], float]) -> None:
        while (excess_s := ahead_s() - self.target_s) >= 0:
            await self._wakeup.wait(excess_s + 0.25)
