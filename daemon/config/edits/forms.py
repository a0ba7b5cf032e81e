"""The allow-list: all that an edit can set. Ranges and lengths are left to the config's schema."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from daemon.config.sections.shows import SHORT_NAME, Day
from stages.rating.rules import Rating

FROM_CONFIG = "config"
"""Stands for whatever path the config file gives in the same place."""
PLAIN_VOICE = re.compile(r"\w[\w#+-]{0,79}", re.ASCII)
"""With no dot, slash, colon or tilde, it is no path, address or repository."""
UPLOAD = re.compile(r"(picture|card|book)-[0-9a-f]{32}\.[a-z]{2,5}")


def uploads_in(text: str) -> set[str]:
    return {found[0] for found in UPLOAD.finditer(text)}


def _upload_of(kind: str) -> AfterValidator:
    def check(name: str) -> str:
        if name != FROM_CONFIG and not (UPLOAD.fullmatch(name) and name.startswith(kind)):
            raise ValueError(f"upload a {kind}, and give the name that the upload returns")
        return name

    return AfterValidator(check)


def _check_voice(voice: str) -> str:
    if not PLAIN_VOICE.fullmatch(voice):
        raise ValueError("choose one of the listed voices; any other belongs in the config file")
    return voice


def _check_name(name: str) -> str:
    if not SHORT_NAME.fullmatch(name):
        raise ValueError(
            "use up to 64 letters from a to z, digits, - and _, and start with a letter or digit"
        )
    return name


def _check_text(text: str) -> str:
    if re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise ValueError("this holds an invisible control character; type it again")
    return text


Name = Annotated[str, AfterValidator(_check_name)]
Text = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_check_text)]
_Voice = Annotated[str, AfterValidator(_check_voice)]
_Picture = Annotated[str, _upload_of("picture")]
_Card = Annotated[str, _upload_of("card")]
_Book = Annotated[str, _upload_of("book")]


class Form(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class CharacterForm(Form):
    name: Text = ""
    who: Text = ""
    look: Text = ""
    voice: _Voice | None = None
    picture: _Picture | None = None
    card: _Card | None = None
    origin: str | None = None
    """The config file's character that this one continues, whose lore and files it can keep."""


class EntryForm(Form):
    at: Text
    days: list[Day] = []
    show: Text | None = None


class _Telling(Form):
    title: Text | None = None
    premise: Text = ""
    read: _Book | None = None
    language: Text = ""
    rating: Rating = "general"
    gentle: bool = False
    style: Text = ""
    cast: list[CharacterForm] = []
    voice: _Voice | None = None
    character_voices: bool = True
    speed: float = 1.0
    pronounce: dict[Text, Text] = {}

    def given(self) -> dict[str, Any]:
        """As JSON. The entries of its lists have every key, so that equal ones compare equal."""
        return self.model_dump(include=self.model_fields_set - {"shows"})


class ShowForm(_Telling):
    """A whole show. For a key that is left out, the channel's own holds."""


class ChannelForm(_Telling):
    """A key that is left out stays as it is."""

    logo: _Picture | None = None
    on_demand: bool = False
    shows: dict[Name, ShowForm | None] = {}
    """A show that is left out stays as it is, and `null` removes one."""
    schedule: list[EntryForm] = []


class Revision(Form):
    revision: str
    """The one that this request is based on. If there is a newer one, it is refused with 409."""


class Change(Revision):
    """It is applied whole or not at all."""

    timezone: Text | None = None
    channels: dict[Name, ChannelForm | None] = Field(default={}, max_length=256)
    """A new name adds a channel, and `null` removes one."""
    forget: list[str] = Field(default=[], max_length=256)
    """The edits of these keys, and of all keys below them, are dropped first."""


class Trial(Form):
    """What to preview. Nothing is saved."""

    channel: Name
    settings: ChannelForm = ChannelForm()
    show: Name | None = None
    say: Text | None = Field(default=None, min_length=1, max_length=300)
    """Only speak this, with no story and no picture."""
    speaker: Text | None = None
    """The character who says it. By default the narrator does."""
