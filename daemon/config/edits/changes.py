"""Turns a requested change into edits. Only what differs from the file is kept."""

import json
from collections.abc import Iterator
from typing import Any

from daemon.config.edits.forms import FROM_CONFIG, PLAIN_VOICE, Change, ChannelForm, ShowForm
from daemon.config.edits.history import MAX_VERSION_BYTES, Edits
from daemon.config.edits.layers import BY_COMMAND_LINE, Layered, is_pinned
from daemon.config.edits.merging import FindUpload, merged
from daemon.config.edits.problems import KeyProblem, Misfit
from daemon.config.edits.view import Json, file_form
from daemon.config.load import Loaded
from daemon.config.schema import Config
from stages.speech.troupe import is_role

_ROLES = [f"{sex}-{number}" for sex in ("female", "male") for number in range(1, 6)]


def offered_voices(*configs: Config) -> list[str]:
    """Roles, which every backend can play, and the voices that are in use already.

    Any other name would let a browser choose what is downloaded or opened.
    """
    personas = [each for config in configs for each in config.personas().values()]
    named = {voice for each in personas for voice in (each.voice, *(c.voice for c in each.cast))}
    plain = (voice for voice in named if voice and PLAIN_VOICE.fullmatch(voice))
    return [*dict.fromkeys([*_ROLES, *sorted(plain)])]


def _voices(key: str, form: ChannelForm | ShowForm) -> Iterator[tuple[str, str | None]]:
    yield f"{key}.voice", form.voice
    yield from ((f"{key}.cast.{at}.voice", one.voice) for at, one in enumerate(form.cast))
    for name, show in form.shows.items() if isinstance(form, ChannelForm) else ():
        yield from _voices(f"{key}.shows.{name}", show or ShowForm())


def _unlisted_voices(change: Change, *configs: Config) -> Iterator[KeyProblem]:
    listed = {None, FROM_CONFIG, *offered_voices(*configs)}
    for name, form in change.channels.items():
        for key, voice in _voices(f"channels.{name}", form or ChannelForm()):
            if voice not in listed and not is_role(voice):
                yield KeyProblem(key, "choose a listed voice, or name this one in the config file")


def _without(edits: Edits, key: str) -> Json:
    return {each: value for each, value in edits.items() if not f"{each}.".startswith(f"{key}.")}


def _wishes(config: Config, name: str, form: ChannelForm) -> Iterator[tuple[str, Any, Any]]:
    """Each key, with the value that is asked for and the file's."""
    key, base = f"channels.{name}", file_form(config, name)
    for field, value in form.given().items():
        yield f"{key}.{field}", value, base[field]
    for show, given in form.shows.items():
        yield f"{key}.shows.{show}", given and given.given(), base["shows"].get(show)


def changed(
    loaded: Loaded, before: Layered, edits: Edits, change: Change, find: FindUpload
) -> Edits:
    """Raise `Misfit` unless all of it fits. An older clash that it does not touch may stay."""
    config, after = loaded.config, dict(edits)
    problems = [*_unlisted_voices(change, config, before.config)]
    for at, key in enumerate(change.forget):
        if after == (after := _without(after, key)):
            problems.append(KeyProblem(f"forget.{at}", "there is no edit of this key"))
    wishes: list[tuple[str, Any, Any]] = []
    if "timezone" in change.model_fields_set:
        wishes.append(("timezone", change.timezone, config.timezone))
    for name, form in change.channels.items():
        key = f"channels.{name}"
        if form is None and name not in before.config.channels:
            problems.append(KeyProblem(key, "there is no such channel"))
        elif form is None and name not in config.channels:
            after = _without(after, key)
        else:
            wishes.append((key, form is not None, name in config.channels))
            wishes += _wishes(config, name, form or ChannelForm())
    for key, value, in_file in wishes:
        if value != in_file:
            after[key] = value
        elif not (value is True and key.count(".") == 1 and after.get(key)):
            # A channel that was added stays so, also while the file has one of its name.
            after.pop(key, None)
        if value != in_file and is_pinned(loaded, key, value):
            problems.append(KeyProblem(key, f"{BY_COMMAND_LINE}, so it cannot be changed here"))
    if len(json.dumps(after)) > MAX_VERSION_BYTES:
        limit = f"{MAX_VERSION_BYTES // 10**6} MB"
        raise Misfit([KeyProblem("", f"all edits together may take at most {limit}")])
    needed = {*before.applied, *(key for key, *_ in wishes)}
    wanted = {key: value for key, value in after.items() if key in needed}
    try:
        merged(config, wanted, find)
    except Misfit as misfit:
        problems += misfit.problems
    if problems:
        raise Misfit(problems)
    return after


def summary(before: Config, after: Config) -> str:
    """For the buttons that undo and redo it."""

    def called(config: Config, name: str) -> str:
        return f"“{config.channels[name].title or name}”"

    old, new = before.channels, after.channels
    parts = [
        *(f"added {called(after, name)}" for name in new if name not in old),
        *(
            f"changed {called(after, name)}"
            for name in new
            if old.get(name, new[name]) != new[name]
        ),
        *(f"removed {called(before, name)}" for name in old if name not in new),
        *["changed the time zone"] * (before.timezone != after.timezone),
    ]
    text = ", ".join(parts[:3]) + ", and more" * (len(parts) > 3) or "dropped unused edits"
    return text[0].upper() + text[1:]
