"""Remembers where a channel was in each book, and in its own series, while it tells another."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from daemon.config.schema import ChannelSettings
from stages.story.planning.forgetting import without_story

KEPT_PLACES = 32
_SOURCE, _PLACE = "source", "place "
_SERIES = "series"
# The release of store format 1 did not note which book it was reading.
_SOME_BOOK = "book"


def source_of(settings: ChannelSettings) -> str:
    return f"book {settings.read}" if settings.read else _SERIES


def _fields(saved: str | None) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(saved or ""), dict):
            return fields
    return {}


class Places:
    """`saved` is always the state of the teller that the channel had last."""

    def __init__(self, notes: Mapping[str, str], saved: str | None) -> None:
        was_reading = _fields(saved).get("kind") == "reader"
        self._source = notes.get(_SOURCE, _SOME_BOOK if was_reading else _SERIES)
        self._left = {k.removeprefix(_PLACE): v for k, v in notes.items() if k.startswith(_PLACE)}

    @property
    def notes(self) -> dict[str, str]:
        return {_SOURCE: self._source} | {_PLACE + key: each for key, each in self._left.items()}

    def state_for(self, source: str, saved: str | None) -> str | None:
        if source == self._source:
            return saved
        left = self._left.get(source)
        if left is None and source != _SERIES and self._source == _SERIES:
            # It may have been renamed. A reader starts at the top if the text is another.
            left = next((v for k, v in reversed(self._left.items()) if k != _SERIES), None)
        story = _fields(saved).get("story")
        if left is None or not isinstance(story, int):
            return left or saved
        # Stories have aired since, and a number is never used twice.
        return json.dumps(_fields(left) | {"story": story + 1})

    def forget(self, story: int) -> None:
        if series := self._left.get(_SERIES):
            self._left[_SERIES] = without_story(series, story, with_later=False)

    def turn_to(self, source: str, saved: str | None) -> None:
        if saved and source != self._source:
            self._left[self._source] = saved
        self._left.pop(source, None)
        self._left = dict([*self._left.items()][-KEPT_PLACES:])
        self._source = source
