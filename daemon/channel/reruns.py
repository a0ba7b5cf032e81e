"""Keeps the next rerun at hand: chosen from the reserve, moderated, and decoded."""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from dataclasses import replace

from daemon.channel.director import Rerun
from daemon.channel.gate import Gate
from daemon.store.errors import StoreError
from daemon.store.journal import Journal
from daemon.store.reserve import ReservedStory, worth_hearing

log = logging.getLogger(__name__)

# Two, so that a skip finds one ready while the store is asked for the next.
_AT_HAND = 2
_RETRY_S = 1.0
_CLASSIFIER_S = 60.0
# Once there is something to rerun, the judge reads the rest slowly, and leaves the writer its core.
_LEISURE_S = 1.0

_Key = tuple[int, int]


def _key(story: ReservedStory) -> _Key:
    return story.first, story.last


class Reruns:
    """The director's `Supply`."""

    def __init__(self, journal: Journal, gate: Gate, changed: asyncio.Event) -> None:
        """`changed` is set when a rerun has become ready."""
        self.enabled = True
        self.reserve_s = 0.0
        self._journal = journal
        self._gate = gate
        self._changed = changed
        self._wanted = asyncio.Event()
        self._to_vet = asyncio.Event()
        self._at_hand: deque[tuple[ReservedStory, Rerun]] = deque()
        self._on_air = False
        self._new_blocklist = False
        self._turn = 0
        """Rises when what is at hand changes, which outdates a read that is under way."""
        # The store has these too, but its writes may be waiting for a full disk.
        self._heard: dict[int, int] = {}
        self._passed: set[_Key] = set()
        self._unfit: set[int] = set()

    @property
    def next(self) -> Rerun | None:
        return self._at_hand[0][1] if self.enabled and self._at_hand else None

    def take(self, as_seq: int) -> None:
        story, _ = self._at_hand.popleft()
        self._heard[story.first] = as_seq
        self._on_air = True
        self._turn += 1
        self._wanted.set()

    def rewind(self) -> None:
        """What is at hand stays until the beginning of a story has been read in its place."""
        self._on_air = False
        self._turn += 1
        self._wanted.set()

    def withdraw(self, story: int, start_over: bool) -> None:
        """What waits its turn is read again, as it may hold a picture over from that story."""
        if start_over or not self._on_air or any(s.story == story for s, _ in self._at_hand):
            self._at_hand.clear()
        self._turn += 1
        self._wanted.set()

    def reserve_changed(self) -> None:
        self._wanted.set()

    def moderation_changed(self, classifier_too: bool) -> None:
        """The blocklist may be new. A rerun that it refuses ends with the segment on air."""
        self._unfit.clear()
        self._new_blocklist = True
        if classifier_too:
            self._passed.clear()
        passages = [rerun.segment.passage for _, rerun in self._at_hand]
        if classifier_too or any(self._gate.blocks(f"{p.title}\n{p.text}") for p in passages):
            self._at_hand.clear()
        self._turn += 1
        self._wanted.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_at_hand())
            tasks.create_task(self._keep_vetted())

    async def _keep_at_hand(self) -> None:
        while True:
            self._wanted.clear()
            try:
                await self._fill()
            except StoreError:  # The store's own warning names the cause.
                await asyncio.sleep(_RETRY_S)
            else:
                await self._wanted.wait()

    async def _fill(self) -> None:
        turn = self._turn
        stories = await self._fit_stories()
        queue = deque(self._at_hand)
        if self._new_blocklist:
            for story in {story for story, _ in queue}:
                if await self._is_blocked(story):
                    self._refuse(story)
            queue = deque(each for each in queue if each[0].first not in self._unfit)
        if queue and not self._on_air:
            best = self._least_recently_heard(stories)
            if not (best and queue[0][1].first and _key(best) == _key(queue[0][0])):
                queue.clear()
        while len(queue) < _AT_HAND and (found := await self._after(queue, stories)):
            queue.append(found)
        if turn == self._turn:
            self._at_hand, self._new_blocklist = queue, False
            self._changed.set()

    async def _fit_stories(self) -> list[ReservedStory]:
        stories = await self._journal.reserve() if self.enabled else []
        firsts = {each.first for each in stories}
        self._heard = {first: seq for first, seq in self._heard.items() if first in firsts}
        self._passed &= {_key(each) for each in stories}
        self._unfit &= firsts
        if not all(map(self._is_vetted, stories)):
            self._to_vet.set()
        vetted = [s for s in stories if self._is_vetted(s) or self._gate.trusts(s.policy)]
        fit = self._best_kind(vetted)
        self.reserve_s = sum(each.seconds for each in fit)
        return vetted

    def _is_vetted(self, story: ReservedStory) -> bool:
        if self._gate.judge is None and self._gate.trusts(story.policy):
            return True
        return self._gate.policy == story.policy or _key(story) in self._passed

    def _best_kind(self, stories: list[ReservedStory]) -> list[ReservedStory]:
        return worth_hearing([each for each in stories if each.first not in self._unfit])

    def _least_recently_heard(
        self, stories: list[ReservedStory], just_before: ReservedStory | None = None
    ) -> ReservedStory | None:
        def order(story: ReservedStory) -> tuple[bool, int]:
            again = just_before is not None and story.first == just_before.first
            return again, max(story.heard, self._heard.get(story.first, 0))

        return min(self._best_kind(stories), key=order, default=None)

    async def _after(
        self, queue: deque[tuple[ReservedStory, Rerun]], stories: list[ReservedStory]
    ) -> tuple[ReservedStory, Rerun] | None:
        story, last = queue[-1] if queue else (None, None)
        if story and last and last.segment.seq < story.last:
            left_s = last.left_s - last.segment.speech.duration_s
            if found := await self._load(story, last.segment.seq + 1, left_s):
                return story, found
        while story := self._least_recently_heard(stories, just_before=story):
            if await self._is_blocked(story):
                self._refuse(story)
            elif found := await self._load(story, story.first, story.seconds):
                return story, found
        return None

    async def _load(self, story: ReservedStory, seq: int, left_s: float) -> Rerun | None:
        if story.first in self._unfit:
            return None
        segment = await self._journal.segment(seq, held=seq == story.first)
        if segment is None:
            log.warning("story %d cannot be rerun: a part of it is unreadable", story.story)
            self._unfit.add(story.first)
            return None
        if self._gate.blocks(segment.passage.text):
            self._refuse(story)
            return None
        segment = replace(segment, rerun=True)
        return Rerun(segment, left_s, story.seconds, seq == story.first, story.stands_alone)

    async def _texts(self, story: ReservedStory) -> list[str]:
        passages = await self._journal.passages(story)
        titles = {each.title for each in passages if each.title}
        return [*titles, *(each.text for each in passages)]

    async def _is_blocked(self, story: ReservedStory) -> bool:
        for text in await self._texts(story):
            if self._gate.blocks(text):
                return True
            await asyncio.sleep(0)  # A chapter may have hundreds.
        return False

    def _refuse(self, story: ReservedStory) -> None:
        log.info("story %d will not be rerun: moderation refuses it now", story.story)
        self._unfit.add(story.first)

    async def _keep_vetted(self) -> None:
        """The models read the reserve ahead of need, for they may be down when that comes."""
        while True:
            await self._to_vet.wait()
            self._to_vet.clear()
            with suppress(StoreError, TimeoutError):
                for story in await self._journal.reserve():
                    if not (self._is_vetted(story) or story.first in self._unfit):
                        await self._vet(story)
                continue
            self._to_vet.set()
            await asyncio.sleep(_RETRY_S)

    async def _vet(self, story: ReservedStory) -> None:
        gate, policy = self._gate, self._gate.policy
        passages = await self._journal.passages(story) if gate.judge else []
        checks = [(gate.passes, text) for text in await self._texts(story)]
        checks += [(gate.suits, scene) for scene in {each.scene for each in passages} if scene]
        for check, text in checks:
            async with asyncio.timeout(_CLASSIFIER_S):
                while not gate.follows_policy:  # noqa: ASYNC110
                    await asyncio.sleep(_RETRY_S)
                passed = await check(text, "rerun")
            if policy != gate.policy:
                self._to_vet.set()
                return
            if not passed:
                self._refuse(story)
                self._drop(story)
                return
            if self.reserve_s and gate.judge:
                await asyncio.sleep(_LEISURE_S)
        self._passed.add(_key(story))
        self._journal.passed(story, policy)
        self._wanted.set()

    def _drop(self, story: ReservedStory) -> None:
        """It may have been trusted until now. If it is on air, it ends with that segment."""
        if any(each.first == story.first for each, _ in self._at_hand):
            self._at_hand.clear()
        self._turn += 1
        self._wanted.set()
