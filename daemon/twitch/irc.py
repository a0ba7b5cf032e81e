"""One line of IRC, with Twitch's tags."""

from dataclasses import dataclass

_MODERATORS = {"broadcaster", "lead_moderator", "moderator"}
_MAX_ID = 64


@dataclass(frozen=True)
class IrcLine:
    verb: str
    parameters: tuple[str, ...]
    login: str
    moderator: bool
    """Vouched for by the server. The broadcaster counts as one."""
    id: str = ""
    about: str = ""
    """The id of the message that this one answers or deletes."""


def parse_line(raw: bytes) -> IrcLine:
    rest = raw.decode(errors="replace").rstrip("\r\n")
    tags: dict[str, str] = {}
    source = ""
    if rest.startswith("@"):
        head, _, rest = rest[1:].partition(" ")
        tags = dict(tag.partition("=")[::2] for tag in head.split(";"))
    if rest.startswith(":"):
        source, _, rest = rest[1:].partition(" ")
    middle, colon, trailing = rest.partition(" :")
    verb, *parameters = middle.split() or [""]
    badges = {badge.partition("/")[0] for badge in tags.get("badges", "").split(",")}
    return IrcLine(
        verb.upper(),
        (*parameters, trailing) if colon else tuple(parameters),
        source.partition("!")[0].lower()[:64],
        tags.get("mod") == "1" or bool(badges & _MODERATORS),
        tags.get("id", "")[:_MAX_ID],
        (tags.get("target-msg-id") or tags.get("reply-parent-msg-id", ""))[:_MAX_ID],
    )
