"""The commands that HTTP, MQTT and chat share."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from daemon.api.status import Kind

MAX_COMMAND_BYTES = 8192
MAX_SUGGESTION_CHARS = 500
CHAT = "twitch:"
"""A sender in chat is this and a login."""


class _Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Suggest(_Command):
    action: Literal["suggest"] = "suggest"
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_SUGGESTION_CHARS)
    ]


class Transport(_Command):
    action: Literal["pause", "resume", "skip", "new_story"]


class Play(_Command):
    """Plays from a story's beginning, then goes back to what was before."""

    action: Literal["play"] = "play"
    show: str | None = Field(default=None, max_length=64)
    """By default, the one on air. Empty for the channel's own stories."""
    stories: int = Field(default=1, ge=1, le=100, strict=True)


class EndPlay(_Command):
    """Goes back before the stories of a `play` are over."""

    action: Literal["end_play"] = "end_play"


class Decision(_Command):
    action: Literal["approve", "reject"]
    id: str = Field(min_length=1, max_length=64)


class Dump(_Command):
    action: Literal["dump"] = "dump"
    story: int | None = Field(default=None, ge=0, lt=10**15, strict=True)
    """By default, the one on air."""


class Vote(_Command):
    action: Literal["vote"] = "vote"
    option: int = Field(ge=1, le=99, strict=True)
    voter: str = Field(default="", max_length=64)
    """Tells apart those who share an address, or MQTT."""
    poll: str = Field(default="", max_length=64)
    """With the poll's id, a vote that comes late cannot count in the next."""


class Rebuild(_Command):
    action: Literal["rebuild"] = "rebuild"
    model: Kind


class Drill(_Command):
    action: Literal["drill"] = "drill"
    model: Kind | None = None
    """By default, the model that the fault belongs to."""
    fault: str = Field(max_length=40)


class ChatSuggest(Suggest):
    message: str
    """The chat's id for the message."""


class ChatDecision(_Command):
    """A moderator cannot see our ids. With neither field, it is about all that came from chat."""

    action: Literal["approve", "reject"]
    name: str = ""
    """A viewer's login, or a suggestion's id."""
    message: str = ""


Command = Suggest | Transport | Play | EndPlay | Decision | Dump | Vote | Rebuild | Drill
"""What can be sent as JSON."""
AnyCommand = Command | ChatDecision
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="action")])


@dataclass
class Refused(Exception):
    """A command that was not carried out. `status` is its HTTP status."""

    error: str
    status: int = 400

    def __str__(self) -> str:
        return self.error


def parse_command(payload: bytes) -> Command:
    if len(payload) > MAX_COMMAND_BYTES:
        raise Refused(f"a command may have at most {MAX_COMMAND_BYTES} bytes", 413)
    try:
        return _COMMAND.validate_json(payload.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][1:])) or "command"
        raise Refused(f"{key[:40]}: {first['msg'][:240]}") from None
