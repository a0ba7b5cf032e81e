"""Decides where one recording ends and the next begins, and carries on after a disk error."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from stages.encoding.packets import Packet, Track
from stages.graphics.settings import VideoSettings
from stages.outputs.offload import sample_of
from stages.outputs.protocol import OutputStatus, Withdrawal
from stages.outputs.recording.cues import Cue, cues_of, cut_off, held
from stages.outputs.recording.shelf import Shelf
from stages.outputs.recording.take import Take
from stages.runtime.backoff import Backoff
from stages.segment import SAMPLE_RATE, Aired, Passage

log = logging.getLogger(__name__)

_EARLY = SAMPLE_RATE // 2
"""A story's file may begin this much before it. Keyframes are never closer than this."""
_DELAY = _EARLY + SAMPLE_RATE // 10
_LONGEST = 3600 * SAMPLE_RATE
_LARGEST = 2_000_000_000
_KEPT_WITHDRAWALS = 32


class Recorder:
    """Media are written a little late, so that a story is known before its first keyframe."""

    def __init__(self, shelf: Shelf, video: VideoSettings) -> None:
        self.status = OutputStatus("record", "connecting")
        self._shelf = shelf
        self._video = video
        self._frames: deque[Packet] = deque()
        self._sound: deque[Packet] = deque()
        self._coming: deque[tuple[int, Passage | None]] = deque()
        self._cues: deque[Cue] = deque()
        self._passage: Passage | None = None
        self._take: Take | None = None
        self._now = self._retry_at = self._passage_at = 0
        self._withdrawals: tuple[Withdrawal, ...] = ()
        self._backoff = Backoff(2, 30)

    def write(self, packet: Packet) -> None:
        if packet.aired:
            self._note(packet.aired)
        elif packet.track is Track.H264:
            self._frames.append(packet)
        else:
            self._sound.append(packet)
            self._now = packet.pts + len(packet.data) // 2
            if packet.story == "paused":
                self._cues = deque(held(self._cues, packet.pts, self._now))
            elif packet.story == "idle":
                self._cues = deque(cut_off(self._cues, packet.pts))
            # A night's card would push out the stories.
            if packet.quiet and (self._coming[-1][1] if self._coming else self._passage):
                self._coming.append((packet.pts, None))
            with self._surviving_the_disk():
                self._advance(self._now - _DELAY)

    def finish(self) -> None:
        with self._surviving_the_disk():
            self._advance(self._now)
            self._end_take(self._now)
        self._frames.clear()
        self._sound.clear()

    def withdraw(self, withdrawal: Withdrawal) -> None:
        """From any thread. It stops the story's recording; finished parts are left to the shelf."""
        self._withdrawals = (*self._withdrawals, withdrawal)[-_KEPT_WITHDRAWALS:]

    def _is_withdrawn(self, story: int, at: int) -> bool:
        return any(each.story == story and at < each.at for each in self._withdrawals)

    def _note(self, aired: Aired) -> None:
        at = aired.at_sample
        self._cues = deque(cut_off(self._cues, at))
        if aired.segment.rerun:
            # It is on the shelf already, and a day of reruns would push out every original.
            self._coming.append((at, None))
        else:
            self._coming.append((at - _EARLY, aired.segment.passage))
            self._cues += cues_of(aired)

    def _advance(self, until: int) -> None:
        if self._take and self._is_withdrawn(self._take.story, self._take.start):
            self._take.discard()
            self._take = None
        while self._frames and (at := sample_of(self._frames[0])) < until:
            frame = self._frames.popleft()
            self._pass_time(at)
            if self._passage is None or self._is_withdrawn(self._passage.story, self._passage_at):
                self._end_take(at)
            elif frame.keyframe and self._wants_new_take(self._passage, at):
                self._end_take(at)
                self._take = Take(self._shelf, self._video, self._passage, frame)
            if self._take:
                self._take.add_video(frame)
        self._pass_time(until)
        if self._take:
            self._take.save()
            if self._take.size and self.status.state != "live":
                log.info("recording into %s", self._shelf.folder)
                self.status = OutputStatus("record", "live")
                self._backoff.reset()

    def _wants_new_take(self, passage: Passage, at: int) -> bool:
        if any(at < each.seen_until for each in self._withdrawals):
            return False
        if not (take := self._take):
            return at >= self._retry_at
        # Parts well under the quota leave something older to delete.
        too_big = take.size >= min(_LARGEST, self._shelf.quota // 4)
        return passage.story != take.story or too_big or at - take.start >= _LONGEST

    def _pass_time(self, until: int) -> None:
        """Write all but video up to that very sample."""
        while self._coming and self._coming[0][0] <= until:
            self._passage_at, self._passage = self._coming.popleft()
        while self._sound and self._sound[0].pts < until:
            block = self._sound.popleft()
            size = 2 * (until - block.pts)
            if rest := block.data[size:]:
                self._sound.appendleft(Packet(Track.PCM, until, rest))
            if self._take:
                self._take.add_sound(block.data[:size], block.pts)
        while self._cues and self._cues[0].end <= until:
            cue = self._cues.popleft()
            if self._take:
                self._take.add_cue(cue, until)

    def _end_take(self, at: int) -> None:
        if self._take:
            if self._cues:
                self._take.add_cue(self._cues[0], at)
            self._take.finish()
            self._take = None

    @contextmanager
    def _surviving_the_disk(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            take, self._take = self._take, None
            if take:
                take.close()
            if not isinstance(error, OSError):
                raise
            self._retry_at = self._now + round(self._backoff.next_s() * SAMPLE_RATE)
            # The status may be public, so only the log names the folder.
            status = OutputStatus("record", "retrying", f"cannot write: {error.strerror}")
            if status != self.status:
                log.error(
                    "cannot record into %s: %s. Recording resumes once that is mended",
                    self._shelf.folder,
                    error.strerror,
                )
            self.status = status
