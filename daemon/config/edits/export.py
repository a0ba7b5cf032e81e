"""A config as a file that loads again. Each secret becomes a variable."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import yaml
from pydantic import BaseModel, SecretStr, TypeAdapter

from daemon.config.masked import masked
from daemon.config.schema import Config
from daemon.config.tree import Key
from stages.story.character_cards import read_card
from stages.story.persona import Character

_ANY = TypeAdapter(object)
_HEADING = "# storycast's settings, with the edits that are in force.\n"


def _follows_card(one: Character) -> bool:
    with suppress(ValueError):
        return one.card is not None and read_card(one.card, one.name).lore == one.lore
    return False


class _Writer:
    def __init__(self, written: Mapping[Key, str]) -> None:
        self.variables: list[str] = []
        self._written = written

    def plain(self, value: object, key: Key = (), name: str = "", free: bool = False) -> object:
        """`name` and `free` are what `masked` goes by."""
        if isinstance(value, BaseModel):
            given = value.model_fields_set
            if isinstance(value, Character) and _follows_card(value):
                given = given - {"lore"}
            return {k: self.plain(v, (*key, k), k, k == "options") for k, v in value if k in given}
        if free and isinstance(value, dict | list) and isinstance(masked(value, name, free), str):
            return self._variable(key)
        if isinstance(value, dict):
            return {k: self.plain(v, (*key, k), str(k), free) for k, v in value.items()}
        if isinstance(value, tuple | list | frozenset):
            return [self.plain(each, (*key, at), name, free) for at, each in enumerate(value)]
        bare = value.get_secret_value() if isinstance(value, SecretStr) else value
        bare = str(bare) if isinstance(bare, Path) else bare
        if masked(value, name, free) != bare:
            return self._variable(key)
        if key in self._written:
            return self._written[key]
        if isinstance(bare, str):
            return bare.replace("${", "$${")
        return _ANY.dump_python(bare, mode="json")

    def _variable(self, key: Key) -> str:
        """Only a lone variable stays as written, since the text around one may be secret too."""
        if re.fullmatch(r"\$\{\w+\}", written := self._written.get(key, "")):
            return written
        name = re.sub("[^A-Z0-9]+", "_", "_".join(map(str, ("storycast", *key))).upper())
        while name in self.variables:
            name += "_"
        self.variables.append(name)
        return f"${{{name}}}"


def as_yaml(config: Config, written: Mapping[Key, str], edited: Mapping[str, object]) -> str:
    """`written` has the file's values that hold a variable. It does not count where edits do."""
    replaced = tuple(f"{key}." for key in edited if key.count(".") != 1)
    writer = _Writer(
        {k: v for k, v in written.items() if not f"{'.'.join(map(str, k))}.".startswith(replaced)}
    )
    data = writer.plain(config)
    assert isinstance(data, dict)
    text = yaml.safe_dump({"version": 1} | data, sort_keys=False, allow_unicode=True, width=96)
    needed = "".join(f"#   {name}\n" for name in writer.variables)
    return _HEADING + (needed and f"# Secrets are left out. Set these variables:\n{needed}") + text
