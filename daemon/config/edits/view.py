"""The editable part of a config, with no path in it, in the form that an edit has."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from daemon.config.edits.forms import (
    FROM_CONFIG,
    PLAIN_VOICE,
    ChannelForm,
    CharacterForm,
    ShowForm,
)
from daemon.config.edits.history import Edits
from daemon.config.schema import ChannelSettings, Config
from stages.settings import Settings

Json = dict[str, Any]


def _shown(key: str, value: Any) -> Any:
    if isinstance(value, Path) or (key == "voice" and value and not PLAIN_VOICE.fullmatch(value)):
        return FROM_CONFIG
    if key == "cast":
        return [_keys(one, CharacterForm.model_fields) | {"origin": one.name} for one in value]
    if key == "schedule":
        return [entry.model_dump(mode="json") for entry in value]
    if key == "shows":
        return {
            name: _keys(show, show.model_fields_set & ShowForm.model_fields.keys())
            for name, show in value.items()
        }
    return dict(value) if key == "pronounce" else value


def _keys(settings: Settings, keys: Iterable[str]) -> Json:
    return {key: _shown(key, value) for key, value in settings if key in keys}


def form_of(settings: ChannelSettings) -> Json:
    return _keys(settings, ChannelForm.model_fields)


def file_form(config: Config, channel: str) -> Json:
    """A channel that the file lacks has the defaults."""
    return form_of(config.channels.get(channel) or ChannelSettings())


def edits_of(edits: Edits, channel: str) -> Json:
    """One channel's, nested as in a `ChannelForm`."""
    form: Json = {}
    for key, value in edits.items():
        match key.split(".", 3):
            case ["channels", name, "shows", show] if name == channel:
                form.setdefault("shows", {})[show] = value
            case ["channels", name, *inner] if name == channel and inner not in ([], ["shows"]):
                form[".".join(inner)] = value
    return form


def edited_form(config: Config, edits: Edits, channel: str) -> Json:
    base, own = file_form(config, channel), edits_of(edits, channel)
    shows = base["shows"] | own.get("shows", {})
    return base | own | {"shows": {name: show for name, show in shows.items() if show is not None}}
