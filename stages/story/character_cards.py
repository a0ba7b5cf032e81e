"""Reads a character card, V2 or V3, from a JSON file or from the PNG picture that carries it."""

import base64
import html
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import regex
from PIL import PngImagePlugin
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from stages.runtime.textfile import TextFileError, decode_text
from stages.story import lore
from stages.story.lore import Lore
from stages.story.words import capital, one_line

MAX_FILE_BYTES = 20_000_000
MAX_JSON_BYTES = 2_000_000
MAX_PIXELS = 25_000_000
MAX_DEPTH = 32
_WHO_CHARACTERS = 160
_USER = "the visitor"
_OTHER_PICTURES = (b"\xff\xd8\xff", b"RIFF", b"GIF8", b"PK\x03\x04")
_MACRO = regex.compile(r"\{\{([^{}]*)\}\}|<(char|bot|user)>", regex.I)
_DECORATOR = regex.compile(r"^@@.*$", regex.M)


class CardError(ValueError):
    """Names the file and the cause."""


@dataclass(frozen=True)
class CharacterCard:
    name: str
    who: str
    lore: tuple[Lore, ...]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """Editors write null for what was left empty."""
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class _Entry(_Part):
    keys: list[str] = Field(default=[], max_length=lore.MAX_KEYS)
    secondary_keys: list[str] = Field(default=[], max_length=lore.MAX_KEYS)
    content: str = ""
    enabled: bool = True
    constant: bool = False
    selective: bool = False
    case_sensitive: bool = False
    priority: float = 0
    insertion_order: float = 0


class _Book(_Part):
    entries: list[_Entry] = Field(default=[], max_length=lore.MAX_ENTRIES)


class _Data(_Part):
    name: str
    nickname: str = ""
    description: str = ""
    personality: str = ""
    scenario: str = ""
    character_book: _Book = _Book()


def read_card(path: Path, name: str = "") -> CharacterCard:
    """`name` replaces the card's own, in its texts too. Raise `CardError`."""
    try:
        data = _data(_json(_carried(_read(path)), path))
    except TextFileError as error:
        raise CardError(str(error)) from None
    except ValueError as error:
        raise CardError(f"{path}: {error}") from None
    own = one_line(data.nickname, 80) or one_line(data.name, 80)
    if not (name := name.strip() or own):
        raise CardError(f"{path}: the card's name is empty; give `name` beside `card`")

    def plain(text: str, limit: int = lore.MAX_TEXT_CHARACTERS) -> str:
        if own and own != name:
            text = regex.sub(rf"\b{regex.escape(own)}\b", "{{char}}", text)
        return one_line(
            _MACRO.sub(lambda m: _expand(m, name), _DECORATOR.sub("", html.unescape(text))), limit
        )

    def keys(written: list[str]) -> tuple[str, ...]:
        found = (plain(key, lore.MAX_KEY_CHARACTERS).rstrip("., ") for key in written)
        return tuple(filter(None, found))

    description, personality = plain(data.description), plain(data.personality)
    about = (description, personality and f"{name}'s nature: {personality}", plain(data.scenario))
    entries = [Lore(text=capital(text)[: lore.MAX_TEXT_CHARACTERS]) for text in about if text]
    for entry in sorted(
        data.character_book.entries, key=lambda e: (-e.priority, e.insertion_order)
    ):
        first = () if entry.constant else keys(entry.keys)
        if entry.enabled and (first or entry.constant) and (text := plain(entry.content)):
            also = keys(entry.secondary_keys) if entry.selective and first else ()
            entries.append(
                Lore(text=text, keys=first, also=also, case_sensitive=entry.case_sensitive)
            )
    return CharacterCard(name, _who(name, description, personality), tuple(entries))


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # Opening a pipe would wait for ever.
            raise ValueError("this is not a file")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(error.strerror) from None
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return content


def _carried(content: bytes) -> bytes:
    """The JSON in a file. A picture may hold both versions, and the newer one wins."""
    if content.startswith(_OTHER_PICTURES):
        raise ValueError("this is neither PNG nor JSON; export the card as one of these")
    if not content.startswith(b"\x89PNG"):
        return content
    try:
        with PngImagePlugin.PngImageFile(io.BytesIO(content)) as picture:
            # Text may follow the pixels, and Pillow decodes them to get there.
            if picture.width * picture.height > MAX_PIXELS:
                raise ValueError(f"the picture has more than the limit of {MAX_PIXELS:,} pixels")
            texts = {key.lower(): text for key, text in picture.text.items()}
    except (OSError, SyntaxError) as error:
        raise ValueError(f"the picture is damaged: {error}") from None
    if not (text := texts.get("ccv3") or texts.get("chara")):
        raise ValueError(
            "the picture carries no character card; editors and chat sites strip it, "
            "so use the file as it was exported"
        )
    try:
        return base64.b64decode(f"{text}==")
    except ValueError:
        raise ValueError("the card in the picture is not base64; export it again") from None


def _json(content: bytes, path: Path) -> object:
    if len(content) > MAX_JSON_BYTES:
        raise ValueError(f"the card's text is larger than the limit of {MAX_JSON_BYTES:,} bytes")
    too_deep = ValueError(f"nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        card = json.loads(decode_text(content, str(path)), strict=False)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"the card is not valid JSON at {where}: {error.msg}") from None
    except RecursionError:
        raise too_deep from None
    level = [card]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in _nests(level))
        level = [value for values in inner for value in values]
    if _nests(level):
        raise too_deep
    return card


def _nests(values: list[Any]) -> list[Any]:
    return [value for value in values if isinstance(value, dict | list)]


def _data(card: object) -> _Data:
    if not isinstance(card, dict) or not card.keys() & {"data", "name"}:
        raise ValueError("this is no character card: it has neither `data` nor `name`")
    try:
        return _Data.model_validate(card.get("data", card))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, ("data", *first["loc"]) if "data" in card else first["loc"]))
        cause = "should be an object" if first["type"] == "model_type" else first["msg"]
        raise ValueError(f"{key}: {cause}") from None


def _expand(macro: regex.Match[str], name: str) -> str:
    """A choice gives its first option, so that a character stays the same. Others give nothing."""
    word, _, options = (macro[1] or macro[2] or "").strip().partition(":")
    if word.lower() in ("random", "pick"):
        return regex.split(r",|::", options.lstrip(":"))[0]
    return {"char": name, "bot": name, "user": _USER}.get(word.lower(), "")


def _who(name: str, description: str, personality: str) -> str:
    """Words that can follow `Vex is`."""
    called = "|".join(map(regex.escape, (name, *name.split(), "he", "she")))
    said = regex.search(rf"(?i)(?:^|[.!?] )(?:{called}) is (.+)|^(an? .+)", description)
    if said:
        text = said[1] or said[2][0].lower() + said[2][1:]
    else:
        text = personality or (description and f"described like this: {description}")
    return lore.beginning(text, _WHO_CHARACTERS).rstrip(".")
