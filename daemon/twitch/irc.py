"""One line of IRC, with Twitch's tags."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IrcLine:
    verb: str
    parameters: tuple[str, ...]
    login: str
    moderator: bool
    """Vouched for by the server. The broadcaster counts as one."""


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
        tags.get("mod") == "1" or bool(badges & {"broadcaster", "moderator"}),
    )
