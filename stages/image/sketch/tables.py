"""The drawings and vocabularies in `data/`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

Traits = Mapping[str, str]


@dataclass(frozen=True)
class Creature:
    name: str
    tall: float
    art: str = ""
    face: str = ""
    skin: str = ""
    layers: str = ""
    head: float = 0.8
    coats: str = ""
    moves: str = ""
    tail: str = ""
    pet: str = ""
    eyes: str = ""
    thing: str = ""
    """The drawing of a thing that has come alive."""


@dataclass(frozen=True)
class Thing:
    art: str
    tall: float
    colour: str = ""


@dataclass(frozen=True)
class Place:
    name: str
    words: str
    pieces: str
    wall: str = ""
    floor: str = ""
    window: str = ""
    wares: str = ""
    land: str = ""
    inside: str = ""
    upon: str = ""
    around: str = ""
    vague: str = ""
    keepers: str = ""
    front: str = ""
    stock: str = ""


@cache
def table(name: str) -> Any:
    """Every scalar is text, since YAML would take a colour such as 384858 for a number."""
    text = (Path(__file__).parent / "data" / f"{name}.yaml").read_bytes()
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


@cache
def creatures() -> dict[str, Creature]:
    """By each of their words."""
    found: dict[str, Creature] = {}
    for words, row in table("creatures").items():
        numbers = {key: float(row[key]) for key in ("tall", "head") if key in row}
        found |= dict.fromkeys(words.split(), Creature(words.split()[0], **row | numbers))
    return found


@cache
def things() -> dict[str, Thing]:
    """By each of their words."""
    return {
        word: Thing(art, float(tall))
        for tall, rows in table("things").items()
        for art, words in rows.items()
        for word in words.split()
    }


@cache
def places() -> dict[str, Place]:
    return {name: Place(name, **row) for name, row in table("places").items()}


@cache
def about_people(section: str) -> dict[str, Any]:
    """One section of `people.yaml`, by each word."""
    return {word: row for words, row in table("people")[section].items() for word in words.split()}
