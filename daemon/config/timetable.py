"""What a schedule puts on the air at any moment. Moments are seconds since 1970."""

import bisect
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from daemon.config.sections.shows import DAYS, ScheduleEntry

# An entry may hold on one day of the week, and a change of the clocks may swallow it once.
_HORIZON_DAYS = 15


@dataclass(frozen=True)
class Slot:
    """Entries in a row that name the same show make one slot."""

    start: float
    end: float
    """Where the show never changes, `start` and `end` are infinite."""
    show: str | None
    """A show's name, `OFF`, or `None` for the channel's own stories."""


class Timetable:
    """A time that the clocks skip counts as the moment of the skip; one that they repeat, once."""

    def __init__(self, schedule: Sequence[ScheduleEntry], timezone: str | None = None) -> None:
        self.zone = ZoneInfo(timezone) if timezone else None
        """`None` is the machine's, as it is to `datetime`."""
        self._entries = sorted(schedule, key=lambda entry: (entry.time, bool(entry.days)))
        self._lately: deque[Slot] = deque(maxlen=3)

    def at(self, moment: float) -> Slot:
        for slot in self._lately:
            if slot.start <= moment < slot.end:
                return slot
        self._lately.append(slot := self._find(moment))
        return slot

    def after(self, slot: Slot) -> Slot:
        """A slot with no end is followed by itself."""
        return slot if slot.end == math.inf else self.at(slot.end)

    def between(self, start: float, end: float) -> Iterator[Slot]:
        """Every slot that overlaps this span, whole and in order."""
        while start < end:
            yield (slot := self.at(start))
            start = slot.end

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.zone).astimezone(self.zone)

    def _find(self, moment: float) -> Slot:
        today = self.local(moment).date()
        days = (today + timedelta(n) for n in range(-_HORIZON_DAYS, _HORIZON_DAYS + 1))
        starts = {start: show for day in days for start, show in self._starts(day)}
        changes: list[tuple[float, str | None]] = []
        for start, show in starts.items():
            if not changes or show != changes[-1][1]:
                changes.append((start if changes else -math.inf, show))
        if not changes:
            return Slot(-math.inf, math.inf, None)
        after = bisect.bisect_right(changes, moment, key=lambda change: change[0])
        start, show = changes[after - 1]
        return Slot(start, changes[after][0] if after < len(changes) else math.inf, show)

    def _starts(self, day: date) -> Iterator[tuple[float, str | None]]:
        for entry in self._entries:
            if not entry.days or DAYS[day.weekday()] in entry.days:
                yield self._first_reached(datetime.combine(day, entry.time, self.zone)), entry.show

    def _first_reached(self, wall: datetime) -> float:
        late, early = int(wall.timestamp()), int(wall.replace(fold=1).timestamp())
        if early >= late:
            return late
        skipped = range(early, late + 1)
        reached = bisect.bisect_left(
            skipped, True, key=lambda moment: datetime.fromtimestamp(moment, self.zone) >= wall
        )
        return skipped[reached]
