"""A config to start from, with the schema that editors complete it by."""

import json

from daemon.config.json_schema import json_schema
from daemon.config.profiles import profiles

SCHEMA_NAME = "storycast.schema.json"


def starters() -> list[str]:
    """`smoke` names a model inside the checkout, which a copy elsewhere would not find."""
    return [name for name in profiles() if name != "smoke"]


def starter_text(profile: str) -> str:
    text = profiles()[profile].read_text(encoding="utf-8")
    return f"# yaml-language-server: $schema=./{SCHEMA_NAME}\n{text}"


def schema_text() -> str:
    return json.dumps(json_schema(), indent=2) + "\n"
