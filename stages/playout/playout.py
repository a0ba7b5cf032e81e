"""One channel on air: a clock in its own thread, which never waits for a model or a viewer."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from time import monotonic

from stages.encoding.packets import Packet, Track
from stages.graphics.ballot import Ballot
from stages.graphics.brand import Brand
from stages.graphics.cards import Card
from stages.graphics.settings import VideoSettings
from stages.playout.feed import Feed
from stages.playout.handover import Handover
from stages.playout.mixer import Mixer
from stages.playout.music import ReadAhead
from stages.playout.pacing import Pacer, blocks_per_wake
from stages.playout.programme import BLOCK, Programme
from stages.playout.renderer import Renderer
from stages.playout.settings import MusicSettings
from stages.segment import Aired, Picture, Segment

_STOP_S = 2.0
_PACKETS_PER_TURN = 16


class Playout:
    """Call it from the event loop. Its lock is never held while anything is drawn or encoded."""

    def __init__(
        self,
        feed: Feed,
        video: VideoSettings,
        music: MusicSettings | None,
        on_aired: Callable[[Aired], None],
        start_sample: int = 0,
    ) -> None:
        self._feed = feed
        self._video = video
        self._music = music
        self._on_aired = on_aired
        self._programme = Programme(video.fps, start_sample)
        self._schedule = self._programme.schedule
        self._lock = threading.RLock()
        self._unreported: deque[Aired] = deque()
        self.motion = True
        """Set from any thread. False holds the drift where it is, at a still picture's cost."""

    @property
    def now(self) -> int:
        """The clock, in samples. It stands still if the thread does."""
        return self._schedule.now

    @property
    def buffer_s(self) -> float:
        return self._schedule.buffer_s

    @property
    def live_s(self) -> float:
        with self._lock:
            return self._schedule.live_s

    @property
    def left_s(self) -> float:
        with self._lock:
            return self._schedule.left_s

    @property
    def rerun_s(self) -> float:
        return self._schedule.rerun_s

    @property
    def dead_air_s(self) -> float:
        return self._schedule.dead_air_s

    @property
    def paused(self) -> bool:
        return self._schedule.paused

    @property
    def complete(self) -> bool:
        return self._schedule.complete

    @complete.setter
    def complete(self, complete: bool) -> None:
        self._schedule.complete = complete

    @property
    def resting(self) -> bool:
        return self._schedule.resting

    @property
    def playing(self) -> Segment | None:
        with self._lock:
            return self._schedule.playing

    @property
    def story(self) -> int | None:
        """The one that is on screen, also in a pause or in dead air."""
        return self._schedule.story

    @property
    def picture(self) -> Picture | None:
        return self._schedule.picture

    @property
    def has_picture(self) -> bool:
        return self._schedule.picture is not None

    @contextmanager
    def held(self) -> Iterator[None]:
        """No segment starts within, and all that have started are reported. Keep it short."""
        with self._lock:
            self._report(self.now)
            yield

    def seen_until(self, story: int) -> int | None:
        with self._lock:
            return self._schedule.seen_until(story)

    def withdraw(self, story: int, with_later: bool) -> list[Segment]:
        with self._lock:
            if story == self.story:
                self._programme.clear_overlays()
            return self._schedule.withdraw(story, with_later)

    def add(self, segment: Segment) -> None:
        with self._lock:
            self._schedule.add(segment)

    def illustrate(self, seq: int, picture: Picture) -> None:
        with self._lock:
            self._schedule.illustrate(seq, picture)

    def pause(self) -> None:
        with self._lock:
            self._schedule.pause()

    def resume(self) -> None:
        with self._lock:
            self._schedule.resume()

    def rest(self, resting: bool) -> None:
        with self._lock:
            self._schedule.rest(resting)

    def skip(self) -> None:
        with self._lock:
            self._schedule.skip()

    def drop_waiting(self) -> list[Segment]:
        with self._lock:
            return self._schedule.drop_waiting()

    def clear_screen(self) -> None:
        with self._lock:
            self._programme.clear_overlays()
            self._schedule.clear_screen()

    def show_card(self, card: Card | None) -> None:
        """Shown while nothing plays or there is no picture yet. `None` holds the last picture."""
        with self._lock:
            self._programme.card = card

    def show_brand(self, brand: Brand) -> None:
        with self._lock:
            self._programme.brand = brand

    def switch_off(self, off: bool) -> None:
        with self._lock:
            self._programme.off, self._schedule.complete = off, off

    def show_ballot(self, ballot: Ballot | None) -> None:
        with self._lock:
            self._programme.ballot = ballot

    def announce(self, text: str) -> None:
        """Show `text` in a corner for a few seconds."""
        with self._lock:
            self._programme.announce(text)

    async def run(self) -> None:
        """Until cancelled. An exception in the clock's thread or in `on_aired` is raised here."""
        handover, stop = Handover(), threading.Event()
        clock = threading.Thread(
            target=self._run_clock, args=(handover, stop), name="playout", daemon=True
        )
        clock.start()
        try:
            while True:
                for count, packet in enumerate(await handover.take(), 1):
                    self._feed.publish(packet)
                    if packet.aired:
                        self._report(packet.aired.at_sample)
                    if count % _PACKETS_PER_TURN == 0:
                        await asyncio.sleep(0)  # A backlog must not overflow healthy subscribers.
        finally:
            stop.set()
            deadline = monotonic() + _STOP_S
            while clock.is_alive() and monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(0.005)

    def _report(self, until: int) -> None:
        while self._unreported and self._unreported[0].at_sample <= until:
            self._on_aired(self._unreported.popleft())

    def _run_clock(self, handover: Handover, stop: threading.Event) -> None:
        try:
            with ExitStack() as stack:
                artist = ThreadPoolExecutor(1, "artwork")
                stack.callback(artist.shutdown, wait=False, cancel_futures=True)
                mixer = Mixer()
                if self._music:
                    music = stack.enter_context(closing(ReadAhead(self._music.folder)))
                    mixer = Mixer(music, self._music.volume)
                self._tick(Renderer(self._feed, self._video, mixer, artist), handover, stop)
        except BaseException as error:
            handover.fail(error)

    def _pass_idle(self, blocks: int) -> bool:
        """In a rest that nobody sees, only the clock moves."""
        with self._lock:
            if idle := self.resting and not (self._schedule.playing or self._feed.wanted):
                self._schedule.advance(blocks * BLOCK)
            return idle

    def _tick(self, renderer: Renderer, handover: Handover, stop: threading.Event) -> None:
        pacer = Pacer(monotonic(), self.now, self._video.fps)
        while True:
            blocks = blocks_per_wake(self._feed.wanted)
            due = self.now + (blocks - 1) * BLOCK
            if stop.wait(max(0.0, -pacer.late_s(monotonic(), due))):
                return
            if self._pass_idle(blocks):
                continue
            packets: list[Packet] = []
            for _ in range(blocks):
                with self._lock:
                    block = self._programme.step()
                    self._unreported += block.aired
                packets += [Packet(Track.SEGMENT, a.at_sample, aired=a) for a in block.aired]
                packets += renderer.audio(block)
                for moment in block.moments:
                    start_s = monotonic()
                    if handover.has_room_for_video and pacer.affords_frame(start_s, due):
                        motion = self.motion and pacer.affords_motion(start_s)
                        packets += renderer.video(moment, motion)
                        pacer.frame_took(start_s, monotonic())
            handover.put(packets)
