"""Renders a job with the model's chat template."""

from dataclasses import replace

from jinja2 import TemplateError
from transformers import PreTrainedTokenizerBase

from stages.text.messages import PlainText, chat_messages
from stages.text.protocol import TextJob

Tokens = tuple[int, ...]


def common_length(one: Tokens, other: Tokens) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


class Prompter:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, starts_in_reasoning: bool) -> None:
        self._tokenizer = tokenizer
        self._starts_in_reasoning = starts_in_reasoning
        added = tokenizer.added_tokens_decoder.values()
        self._plain = PlainText(t.content for t in added if t.special or t.content[:1] in "<[")
        sample = TextJob("", system="Tell of herons.", request="Begin.")
        self._system_role = True
        try:
            # Some templates refuse a system message, and some drop it without a word.
            self._system_role = sample.system in self._render(sample)
        except TemplateError:
            self._system_role = False
        self._template_reasons = self._render(sample).rstrip().endswith("<think>")

    def _render(self, job: TextJob) -> str:
        messages = chat_messages(job, self._plain, self._system_role)
        if not self._tokenizer.chat_template:
            return "".join(f"{message['content']}\n\n" for message in messages)
        text: str = self._tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return text

    def skips_reasoning(self, job: TextJob) -> bool:
        """Whether the prompt closes a reasoning block, so that the story begins at once."""
        return self._template_reasons or (self._starts_in_reasoning and bool(job.opening.strip()))

    def encode(self, job: TextJob) -> Tokens:
        closer = "</think>\n\n" if self.skips_reasoning(job) else ""
        # A space belongs to the token after it, so a prompt must not end in one.
        text = self._render(job) + closer + self._plain(job.opening.strip())
        templated = bool(self._tokenizer.chat_template)
        tokens = self._tokenizer.encode(text, add_special_tokens=not templated, verbose=False)
        return tuple(tokens)

    def encode_replies(self, job: TextJob) -> list[int]:
        replies = " ".join([*(exchange.reply for exchange in job.history), job.opening.strip()])
        text = self._plain(replies.rstrip())
        return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def landmarks(self, job: TextJob, prompt: Tokens) -> set[int]:
        """Where later prompts are likely to part from this one: after the system prompt, and
        after the history."""
        others = (replace(job, history=history, request="¶") for history in ((), job.history))
        return {common_length(prompt[:-1], self.encode(other)) for other in others} - {0}
