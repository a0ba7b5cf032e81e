"""A channel's schedule as the entries of a TV guide."""

import math
from collections.abc import Iterator
from datetime import datetime, time
from itertools import pairwise

from daemon.api.directory import GuideEntry
from daemon.config.schema import ChannelSettings
from daemon.config.sections.shows import OFF
from daemon.config.timetable import Timetable
from stages.runtime.wording import wording

GUIDE_DAYS = 7
_HOUR_S, _DAY_S = 3600, 86_400


def description_of(settings: ChannelSettings) -> str:
    """A channel that reads has a premise too, the default one, which it never tells."""
    if settings.read:
        return wording(settings.language_tag).read_aloud
    return " ".join(settings.premise.split())


def guide_of(
    title: str, channel: ChannelSettings, timetable: Timetable, now: float
) -> Iterator[GuideEntry]:
    """From the start of today. What never changes is listed by the hour, as apps need an end."""
    midnight = datetime.combine(timetable.local(now).date(), time(), timetable.zone).timestamp()
    until = midnight + (GUIDE_DAYS + 1) * _DAY_S
    for slot in timetable.between(midnight, until):
        settings, edges = channel.of_show(slot.show), [slot.start, slot.end]
        if math.isinf(slot.start) or math.isinf(slot.end):
            first, last = max(slot.start, midnight), min(slot.end, until)
            edges = [*range(int(first), int(last), _HOUR_S), last]
        language, description = settings.language_tag, description_of(settings)
        for start, end in pairwise(map(timetable.local, edges)):
            if slot.show == OFF:
                yield GuideEntry(start, end, wording(language).off_air, "", language, None)
            else:
                name = channel.show_title(slot.show) if slot.show else title
                yield GuideEntry(start, end, name, description, language, settings.rating)
