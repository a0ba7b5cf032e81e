"""The rule: key by key, `--set` wins over an edit, and an edit wins over the config file.

An edit that no longer fits the file is set aside. It is kept, and holds again once it fits.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from daemon.config.edits.history import Edits, UnreadableEdits, history_file, read_history
from daemon.config.edits.merging import FindUpload, channel_of, merged
from daemon.config.edits.problems import Misfit
from daemon.config.edits.uploads import find_upload
from daemon.config.load import Loaded
from daemon.config.schema import Config
from daemon.config.state_folder import state_dir

RULE = "Key by key, an edit wins over the config file, and --set wins over both."
BY_COMMAND_LINE = "--set on the command line decides this"


@dataclass(frozen=True)
class Layered:
    config: Config
    applied: Edits = field(default_factory=dict)
    clashes: Mapping[str, str] = field(default_factory=dict)
    """The keys of the edits that do not fit, each with the reason."""
    outranked: tuple[str, ...] = ()
    """The keys of those that `--set` wins over."""
    unreadable: str = ""
    """Why there are no edits to be had."""

    def warnings(self) -> Iterator[str]:
        if self.unreadable:
            yield f"no edit is in force, because {self.unreadable}"
        for key, why in self.clashes.items():
            yield f"the edit of {key} is kept but not in force: {why}"


def is_pinned(loaded: Loaded, key: str, value: object) -> bool:
    """`--set` also keeps a channel that it names from being removed."""
    parts = key.split(".")
    if parts[0] == "channels" and len(parts) == 2:
        return value is False and any(f"{each}.".startswith(f"{key}.") for each in loaded.pinned)
    return ".".join(parts[:3]) in loaded.pinned


def _fitting(config: Config, edits: Edits, find: FindUpload) -> tuple[Config, dict[str, str]]:
    """As many as fit together. One may need another, as a schedule needs its show."""
    try:
        return merged(config, edits, find), {}
    except Misfit:
        pass
    result, taken, clashes = config, dict[str, Any](), dict.fromkeys(edits, "")
    while True:
        before = len(taken)
        for key in [*clashes]:
            try:
                result = merged(config, {**taken, key: edits[key]}, find)
            except Misfit as misfit:
                clashes[key] = misfit.problems[0].message
            else:
                taken[key] = edits[key]
                del clashes[key]
        if len(taken) == before:
            return result, clashes


def layered(loaded: Loaded, edits: Edits, find: FindUpload) -> Layered:
    outranked = tuple(key for key, value in edits.items() if is_pinned(loaded, key, value))
    groups: dict[str | None, dict[str, Any]] = {}
    for key, value in edits.items():
        if key not in outranked:
            groups.setdefault(channel_of(key), {})[key] = value
    config, applied, clashes = loaded.config, dict[str, Any](), dict[str, str]()
    # Removals come last, since there must always be a channel.
    for name in sorted(groups, key=lambda name: groups[name].get(f"channels.{name}") is False):
        group, whole = groups[name], f"channels.{name}"
        if group.get(whole) is False:
            try:
                config = merged(config, {whole: False}, find)
                applied[whole] = False
                continue
            except Misfit as misfit:
                clashes[whole] = misfit.problems[0].message
                del group[whole]
        config, refused = _fitting(config, group, find)
        applied |= {key: value for key, value in group.items() if key not in refused}
        if refused and name and name not in config.channels:
            refused = {whole: refused.get(whole) or next(iter(refused.values()))}
        clashes |= refused
    return Layered(config, applied, clashes, outranked)


def with_edits(loaded: Loaded, thorough: bool = False) -> Layered:
    """Under the edits of its own state folder."""
    folder = state_dir(loaded.config)
    try:
        history = read_history(history_file(folder))
    except UnreadableEdits as error:
        return Layered(loaded.config, unreadable=str(error))
    return layered(loaded, history.edits, partial(find_upload, folder, thorough=thorough))
