"""What a channel has aired lately: the reports of its segments, and their media."""

import asyncio
from collections import deque

from daemon.api.status import SegmentReport, timestamp
from daemon.store.journal import Journal
from stages.encoding.ogg import ogg_opus
from stages.segment import Aired

_RECENT_REPORTS = 50
# The newest media come from memory, so that their links work with a full disk too.
_RECENT_MEDIA = 4


class RecentlyAired:
    def __init__(self) -> None:
        self.reports: deque[SegmentReport] = deque(maxlen=_RECENT_REPORTS)
        self._media: deque[Aired] = deque(maxlen=_RECENT_MEDIA)
        self._last_seq = 0

    def add(self, aired: Aired, base_url: str) -> SegmentReport:
        segment, picture = aired.segment, aired.on_screen
        media = f"{base_url.rstrip('/')}/{segment.channel}/media/{segment.seq}"
        report = SegmentReport(
            channel=segment.channel,
            seq=segment.seq,
            text=segment.passage.text,
            duration_s=round(segment.speech.duration_s, 3),
            aired_at=timestamp(),
            image_url=f"{media}.jpg" if picture else None,
            audio_url=f"{media}.ogg",
            image_backend=picture.backend if picture else None,
            story=segment.passage.story,
            title=segment.passage.title,
            rerun=segment.rerun,
            unspoken=segment.speech.unspoken,
        )
        self.reports.append(report)
        self._media.append(aired)
        self._last_seq = report.seq
        return report

    def withdraw(self, story: int) -> None:
        """The others' pictures come from the store now: one may be held over from that story."""
        for report in [each for each in self.reports if each.story == story]:
            self.reports.remove(report)
        self._media.clear()

    def _has_aired(self, seq: int) -> bool:
        return 0 < seq <= self._last_seq

    def _in_memory(self, seq: int) -> Aired | None:
        return next((each for each in reversed(self._media) if each.segment.seq == seq), None)

    async def image(self, seq: int, journal: Journal) -> bytes | None:
        if aired := self._in_memory(seq):
            return aired.on_screen.jpeg if aired.on_screen else None
        return await journal.image(seq) if self._has_aired(seq) and not journal.is_dumping else None

    async def audio(self, seq: int, journal: Journal) -> bytes | None:
        wanted = self._has_aired(seq) and not journal.is_dumping
        stored = await journal.audio(seq) if wanted else None
        if stored is None and (aired := self._in_memory(seq)):
            return await asyncio.to_thread(ogg_opus, aired.segment.speech)
        return stored
