"""Turns tokens into text as they come, never splitting a character."""

from transformers import PreTrainedTokenizerBase


class Decoder:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._tokenizer = tokenizer
        # Some tokenizers drop the space at the start of a text, so tokens are decoded after others.
        self._before: list[int] = tokenizer.encode("a", add_special_tokens=False)
        self._pending: list[int] = []

    def _decode(self, tokens: list[int]) -> str:
        text: str = self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False)
        return text

    def peek(self, *tokens: int) -> str:
        """The text of the pending tokens and these, changing nothing."""
        known = len(self._decode(self._before))
        return self._decode([*self._before, *self._pending, *tokens])[known:]

    def feed(self, token: int) -> str:
        self._pending.append(token)
        text = self.peek()
        if not text or text.endswith("\ufffd"):
            return ""
        self._before, self._pending = self._pending, []
        return text

    def finish(self) -> str:
        """What is left, without a character that was cut short."""
        return self.peek().removesuffix("\ufffd")
