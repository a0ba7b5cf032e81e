"""Keeps a model's thinking out of the story."""

import re

_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)think\]", re.IGNORECASE)
_NAMES = ("think", "thinking", "thought", "reasoning")
_TAGS = [f"<{slash}{name}>" for name in _NAMES for slash in ("", "/")] + ["[think]", "[/think]"]
_BEGINNINGS = frozenset(tag[:size] for tag in _TAGS for size in range(1, len(tag)))
_LONGEST = max(map(len, _BEGINNINGS))


class ReasoningFilter:
    """Collects one reply. Until it ends, a stray closing tag can still take `text` back."""

    def __init__(self, starts_inside: bool = False) -> None:
        self._inside = starts_inside
        self._story: list[str] = []
        self._held = ""

    @property
    def text(self) -> str:
        """The story so far, less an ending that may turn out to be a tag."""
        return "".join(self._story)

    def feed(self, piece: str) -> None:
        text, start = self._held + piece, 0
        for tag in _TAG.finditer(text):
            self._keep(text[start : tag.start()])
            closes = bool(tag[1] or tag[2])
            if closes and not self._inside:
                # The prompt opened the block, so all of this was thinking.
                self._story.clear()
            self._inside, start = not closes, tag.end()
        tails = range(max(start, len(text) - _LONGEST), len(text))
        end = next((at for at in tails if text[at:].lower() in _BEGINNINGS), len(text))
        self._keep(text[start:end])
        self._held = text[end:]

    def finish(self) -> str:
        """End the reply and return its story text. A block that never closed is dropped."""
        self._keep(self._held)
        self._held = ""
        return self.text

    def _keep(self, text: str) -> None:
        if text and not self._inside:
            self._story.append(text)
