"""What a channel has aired lately: the reports of its segments, and their media."""

import asyncio
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from daemon.api.status import SegmentReport, timestamp
from daemon.store.journal import Journal
from daemon.store.transcript import KEPT_REPORTS
from stages.encoding.ogg import ogg_opus
from stages.segment import Aired

# The newest media come from memory, so that their links work with a full disk too.
_RECENT_MEDIA = 4


def _media_url(base_url: str, channel: str, seq: int) -> str:
    return f"{base_url.rstrip('/')}/{channel}/media/{seq}"


def _linked(report: SegmentReport, base_url: str) -> SegmentReport:
    media = _media_url(base_url, report.channel, report.seq)
    return replace(report, image_url=report.image_url and f"{media}.jpg", audio_url=f"{media}.ogg")


class RecentlyAired:
    def __init__(self, earlier: Iterable[SegmentReport] = ()) -> None:
        """`earlier` aired before the daemon started."""
        self.reports: deque[SegmentReport] = deque(maxlen=KEPT_REPORTS)
        """Since the start."""
        self._earlier = list(earlier)
        self._media: deque[Aired] = deque(maxlen=_RECENT_MEDIA)
        self._last_seq = max((each.seq for each in self._earlier), default=0)

    def transcript(self, base_url: str) -> list[SegmentReport]:
        """Oldest first, across a restart, after which the daemon may have another address."""
        return [*(_linked(each, base_url) for each in self._earlier), *self.reports]

    def add(self, aired: Aired, base_url: str) -> SegmentReport:
        segment, picture = aired.segment, aired.on_screen
        media = _media_url(base_url, segment.channel, segment.seq)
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
        # The segment that a restart cut short plays again.
        still_recent = range(report.seq - KEPT_REPORTS + 1, report.seq)
        self._earlier = [each for each in self._earlier if each.seq in still_recent]
        self._media.append(aired)
        self._last_seq = report.seq
        return report

    def withdraw(self, story: int) -> None:
        """The others' pictures come from the store now: one may be held over from that story."""
        for report in [each for each in self.reports if each.story == story]:
            self.reports.remove(report)
        self._earlier = [each for each in self._earlier if each.story != story]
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
