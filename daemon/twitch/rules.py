"""Decides what a chat message asks for, and whether its sender may ask."""

import re
from collections import OrderedDict
from typing import Literal

from daemon.api.commands import (
    MAX_SUGGESTION_CHARS,
    AnyCommand,
    ChatDecision,
    ChatSuggest,
    Dump,
    Suggest,
    Transport,
    Vote,
)
from daemon.config.sections.twitch import TwitchSettings
from daemon.twitch.irc import IrcLine

MAX_VIEWERS = 10_000
_MODERATOR_COMMANDS: dict[str, Transport | Dump] = {
    "-pause": Transport(action="pause"),
    "-resume": Transport(action="resume"),
    "-skip": Transport(action="skip"),
    "-new": Transport(action="new_story"),
    "-dump": Dump(),
}
_DECISIONS: dict[str, Literal["approve", "reject"]] = {"-approve": "approve", "-reject": "reject"}
# Chat clients add these to get a repeated message past Twitch's filter.
_PADDING = " \U000e0000\u034f"


def _words(text: str) -> tuple[str, str]:
    """The first, in lower case, and the rest."""
    word, _, rest = " ".join(text.split()).strip(_PADDING).partition(" ")
    return word.lower(), rest


class ChatRules:
    def __init__(self, settings: TwitchSettings) -> None:
        self._command = settings.command.lower()
        commands = f"!vote|{re.escape(self._command)}-vote"
        self._vote = re.compile(rf"(?:(?:@\w+ )?(?:{commands}) )?([1-9])", re.I)
        self._cooldown_s = settings.cooldown_s
        self._last_suggested: OrderedDict[str, float] = OrderedDict()

    def command_in(self, line: IrcLine, now_s: float) -> AnyCommand | None:
        """What a line in our room asks for. Only the server can send one that clears."""
        text = line.parameters[1] if len(line.parameters) == 2 else ""
        if line.verb == "CLEARCHAT":
            return ChatDecision(action="reject", name=text.lower())
        if line.verb == "CLEARMSG" and line.about:
            return ChatDecision(action="reject", message=line.about)
        if line.verb != "PRIVMSG":
            return None
        if vote := self._vote.fullmatch(" ".join(_words(text)).strip()):
            return Vote(option=int(vote[1]))
        suffix, rest = self._parts(text)
        if line.moderator and (action := _DECISIONS.get(suffix or "")):
            if name := rest.partition(" ")[0].removeprefix("@").lower():
                return ChatDecision(action=action, name=name)
            return ChatDecision(action=action, message=line.about) if line.about else None
        command = self.read(line.login, line.moderator, text, now_s)
        if isinstance(command, Suggest) and line.id:
            return ChatSuggest(text=command.text, message=line.id)
        return command

    def read(
        self, login: str, moderator: bool, text: str, now_s: float
    ) -> Suggest | Transport | Dump | None:
        suffix, rest = self._parts(text)
        if suffix is None:
            return None
        if suffix:
            return _MODERATOR_COMMANDS.get(suffix) if moderator else None
        if 0 < len(rest) <= MAX_SUGGESTION_CHARS and (moderator or self._take_turn(login, now_s)):
            return Suggest(text=rest)
        return None

    def give_back(self, login: str) -> None:
        """The viewer's last suggestion was not taken, so it starts no cooldown."""
        self._last_suggested.pop(login, None)

    def _parts(self, text: str) -> tuple[str | None, str]:
        """What is joined to the command, or `None` if there is no command; and what follows."""
        word, rest = _words(text)
        # Twitch starts a reply with the name of the one who is answered.
        if word.startswith("@") and not word.startswith(self._command):
            word, rest = _words(rest)
        return word.removeprefix(self._command) if word.startswith(self._command) else None, rest

    def _take_turn(self, login: str, now_s: float) -> bool:
        recent = self._last_suggested
        while recent and now_s - next(iter(recent.values())) >= self._cooldown_s:
            recent.popitem(last=False)
        if login in recent:
            return False
        if len(recent) >= MAX_VIEWERS:
            recent.popitem(last=False)
        recent[login] = now_s
        return True
