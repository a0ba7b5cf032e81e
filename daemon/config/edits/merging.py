"""Lays edits over a config, and holds the result to the schema that the file is held to."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from daemon.config.edits.forms import FROM_CONFIG, ChannelForm, CharacterForm, ShowForm
from daemon.config.edits.history import Edits
from daemon.config.edits.problems import KeyProblem, Misfit, in_plain_words
from daemon.config.edits.view import Json, edits_of
from daemon.config.schema import Config

FindUpload = Callable[[str], Path]
"""Raises `ValueError` if the upload cannot be used."""

_FILES = ("logo", "read", "picture", "card")


def _given(settings: BaseModel | None) -> Json:
    """Some settings act differently once they are set, even to their default."""
    return {key: getattr(settings, key) for key in settings.model_fields_set} if settings else {}


def channel_of(key: str) -> str | None:
    section, _, rest = key.partition(".")
    return rest.partition(".")[0] if section == "channels" and rest else None


class _Merger:
    def __init__(self, find: FindUpload) -> None:
        self.problems: list[KeyProblem] = []
        self._find = find

    def channel(self, key: str, form: ChannelForm, base: Json) -> Json:
        shows: Json = dict(base.get("shows", {}))
        for name, show in form.shows.items():
            if show is None:
                shows.pop(name, None)
                continue
            old = _given(shows.get(name))
            beyond = {k: value for k, value in old.items() if k not in ShowForm.model_fields}
            shows[name] = beyond | self._values(f"{key}.shows.{name}", show.given(), old)
        merged = base | self._values(key, form.given(), base)
        return merged | {"shows": shows} if form.shows else merged

    def _values(self, within: str, given: Json, base: Json) -> Json:
        return {key: self._value(within, key, value, base) for key, value in given.items()}

    def _value(self, within: str, key: str, value: Any, base: Json) -> Any:
        place = f"{within}.{key}"
        if key == "cast":
            old = {one.name: _given(one) for one in base.get("cast", ())}
            return [
                self._character(f"{place}.{at}", one, old.get(one["origin"], {}))
                for at, one in enumerate(value)
            ]
        if key in (*_FILES, "voice") and value == FROM_CONFIG:
            # A character does without its picture. A show without its book would be another show.
            if key == "read" and not base.get(key):
                self.problems.append(KeyProblem(place, "the config file names no book here"))
            return base.get(key)
        if key in _FILES and value:
            try:
                return self._find(value)
            except ValueError as error:
                self.problems.append(KeyProblem(place, str(error)))
                return None
        return value

    def _character(self, within: str, given: Json, base: Json) -> Json:
        own = self._values(within, given, base)
        beyond = {k: value for k, value in base.items() if k not in CharacterForm.model_fields}
        if own["card"] != base.get("card"):
            beyond.pop("lore", None)
        left_to_card = [key for key in ("name", "who") if own["card"] and not own[key]]
        return beyond | {k: v for k, v in own.items() if k not in ("origin", *left_to_card)}


def merged(config: Config, edits: Edits, find: FindUpload) -> Config:
    """Raise `Misfit`. Stored edits pass the allow-list again, since a backup can hold anything."""
    if not edits:
        return config
    merger = _Merger(find)
    problems = merger.problems
    unknown = (key for key in edits if key != "timezone" and not channel_of(key))
    problems += (KeyProblem(key, "this cannot be edited") for key in unknown)
    channels: Json = dict(config.channels)
    for name in dict.fromkeys(filter(None, map(channel_of, edits))):
        key = f"channels.{name}"
        if edits.get(key) is False:
            channels.pop(name, None)
        elif name not in channels and edits.get(key) is not True:
            problems.append(KeyProblem(key, "the config file no longer has this channel"))
        else:
            try:
                form = ChannelForm.model_validate(edits_of(edits, name))
                channels[name] = merger.channel(key, form, _given(config.channels.get(name)))
            except ValidationError as error:
                problems += in_plain_words(error, key)
    data = _given(config) | {"channels": channels}
    if "timezone" in edits:
        data["timezone"] = edits["timezone"]
    if not channels:
        raise Misfit([KeyProblem("channels", "the last channel cannot be removed")])
    try:
        result = Config.model_validate(data)
    except ValidationError as error:
        raise Misfit([*problems, *in_plain_words(error)]) from None
    if problems:
        raise Misfit(problems)
    return result
