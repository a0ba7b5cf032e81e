"""A channel's shows, and the entries of its schedule."""

import re
import zoneinfo
from datetime import time
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, field_validator

from stages.settings import Settings
from stages.story.persona import Persona

SHORT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
"""Of a channel or a show. It is used in URLs, topics and folders."""
OFF = "off"
"""In place of a show's name: the channel is off the air."""

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)


def _check_title(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= 80 or re.search("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", title):
        raise ValueError("a title has 1 to 80 characters, and no control characters")
    return title


def _check_show_name(name: str) -> str:
    if not SHORT_NAME.fullmatch(name):
        raise ValueError(
            "a show's name has up to 64 of a-z, A-Z, 0-9, - and _, and starts with a letter or "
            "digit; give it a `title` for anything else"
        )
    if name.lower() == OFF:
        raise ValueError("in a schedule, `off` means no show at all; choose another name")
    return name


def _check_zone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        known = sorted(zoneinfo.available_timezones())
        city = name.strip().lower().replace(" ", "_").rpartition("/")[2]
        close = [each for each in known if each.lower().rpartition("/")[2] == city]
        advice = f"did you mean `{close[0]}`?" if close else "write one such as Europe/Berlin"
        raise ValueError(f"unknown time zone {name[:40]!r}; {advice}") from None
    return name


Title = Annotated[str, AfterValidator(_check_title)]
ShowName = Annotated[str, AfterValidator(_check_show_name)]
ZoneName = Annotated[str, AfterValidator(_check_zone)]


class ShowSettings(Persona):
    """Only the keys that are given count. For the rest, the channel's own hold."""

    title: Title | None = None
    """What viewers and the guide call the show. By default it is made from its name."""
    read: Path | None = None
    """A book, or a folder of books. On a channel that reads, `null` makes this show invent."""

    @property
    def given(self) -> dict[str, object]:
        return {key: value for key, value in self if key in self.model_fields_set}

    def __eq__(self, other: object) -> bool:
        """`gentle: false` is the default, and yet it overrules a gentle channel."""
        return isinstance(other, ShowSettings) and self.given == other.given


class ScheduleEntry(Settings):
    """What is on from a time of day until the next entry."""

    at: str
    """The time in `timezone`, on the 24-hour clock: `19:00` or `19:00:30`."""
    days: tuple[Day, ...] = ()
    """Such as `[sat, sun]`. By default every day, unless an entry with `days` has the same time."""
    show: str | None = None
    """One of `shows`, or `off`. By default the channel's own stories."""

    @field_validator("at")
    @classmethod
    def _on_the_clock(cls, at: str) -> str:
        found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:[0-5][0-9])?", at.strip())
        if not found:
            raise ValueError(
                f"expected a time on the 24-hour clock, from 00:00 to 23:59, not {at[:40]!r}"
            )
        return f"{int(found[1]):02}:{found[2]}{(found[3] or '').removesuffix(':00')}"

    @field_validator("show")
    @classmethod
    def _off_in_any_case(cls, show: str | None) -> str | None:
        return OFF if show and show.lower() == OFF else show

    @property
    def time(self) -> time:
        return time.fromisoformat(self.at)


Schedule = Annotated[tuple[ScheduleEntry, ...], Field(max_length=256)]


def check_schedule(schedule: Schedule, shows: list[str] | None) -> None:
    """Raise `ValueError`. `shows` is `None` when they were refused themselves."""
    taken: dict[tuple[str, Day | None], int] = {}
    for index, entry in enumerate(schedule):
        if shows is not None and entry.show not in (None, OFF, *shows):
            raise ValueError(
                f"the entry at {entry.at} names the show {str(entry.show)[:64]!r}, which is not "
                f"under `shows`; use one of {', '.join([*shows, OFF])}, or leave `show` out"
            )
        for day in entry.days or (None,):
            if taken.setdefault((entry.at, day), index) != index:
                when = f"{entry.at} on {day}" if day else entry.at
                raise ValueError(f"two entries start at {when}; keep one")
