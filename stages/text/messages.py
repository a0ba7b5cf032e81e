"""Turns a job into chat messages in which no text can pass for a control token."""

import re
from collections.abc import Iterable
from typing import TypedDict

from stages.text.protocol import TextJob

# The shapes that control tokens have in the common model families.
_USUAL = (
    r"<[|｜][^\s<>]{1,60}>|</?(?:s|bos|eos|think|tool_\w+|\w+_of_\w+)>|<</?SYS>>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+|AVAILABLE_TOOLS)\]"
)


class Message(TypedDict):
    role: str
    content: str


class PlainText:
    """Puts a space into anything that spells a control token: `<|end|>` becomes `< |end|>`."""

    def __init__(self, control_tokens: Iterable[str] = ()) -> None:
        tokens = [token for token in control_tokens if token.strip()]
        self._single = {ord(token): " " for token in tokens if len(token) == 1}
        spellings = "|".join([_USUAL, *(re.escape(token) for token in tokens if len(token) > 1)])
        self._start = re.compile(f"(?=(?:{spellings}))(.)", re.DOTALL)

    def __call__(self, text: str) -> str:
        # A lone surrogate, which JSON can carry, is refused by tokenizers and servers.
        text = text.encode(errors="replace").decode().translate(self._single)
        return self._start.sub(r"\1 ", text)


def chat_messages(job: TextJob, plain: PlainText, system_role: bool = True) -> list[Message]:
    turns = []
    for exchange in job.history:
        turns += [("user", exchange.request), ("assistant", exchange.reply)]
    turns.append(("user", job.request))
    if job.system and system_role:
        turns.insert(0, ("system", job.system))
    elif job.system:
        turns[0] = ("user", f"{job.system}\n\n{turns[0][1]}")
    return [Message(role=role, content=plain(text)) for role, text in turns]
