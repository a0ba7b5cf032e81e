"""Decides what a chat message asks for, and whether its sender may ask."""

from collections import OrderedDict

from daemon.api.commands import MAX_SUGGESTION_CHARS, Suggest, Transport
from daemon.config.sections.twitch import TwitchSettings

MAX_VIEWERS = 10_000
_MODERATOR_COMMANDS = {
    "-pause": Transport(action="pause"),
    "-resume": Transport(action="resume"),
    "-skip": Transport(action="skip"),
    "-new": Transport(action="new_story"),
}
# Chat clients add these to get a repeated message past Twitch's filter.
_PADDING = " \U000e0000\u034f"


class ChatRules:
    def __init__(self, settings: TwitchSettings) -> None:
        self._command = settings.command.lower()
        self._cooldown_s = settings.cooldown_s
        self._last_suggested: OrderedDict[str, float] = OrderedDict()

    def read(
        self, login: str, moderator: bool, text: str, now_s: float
    ) -> Suggest | Transport | None:
        word, _, rest = " ".join(text.split()).strip(_PADDING).partition(" ")
        if not word.lower().startswith(self._command):
            return None
        if suffix := word.lower().removeprefix(self._command):
            return _MODERATOR_COMMANDS.get(suffix) if moderator else None
        if 0 < len(rest) <= MAX_SUGGESTION_CHARS and (moderator or self._take_turn(login, now_s)):
            return Suggest(text=rest)
        return None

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
