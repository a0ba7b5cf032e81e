"""`backend: openai`: any server that streams `/chat/completions`."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from stages.backend import Context
from stages.faults import Cause, Fault
from stages.runtime.remote import Refusal, Server
from stages.text.banned import banned, fold
from stages.text.completion import OVERFLOW, read_completion
from stages.text.ending import Ending
from stages.text.messages import Message, PlainText, chat_messages
from stages.text.protocol import TextJob, TextSpec
from stages.text.stock_phrases import STOCK_PHRASES
from stages.text.window import fit

_ATTEMPTS = 10
# History is halved at each overflow, and left out at this one.
_SHRINKS = 5
_MOST_NAMED = 24
_OPTIONAL = ("top_k", "min_p", "seed", "top_p", "temperature")
_NO_SYSTEM_ROLE = re.compile(r"system (role|message)s? .{0,20}not supported", re.IGNORECASE)
_PLAIN = PlainText()


def _estimate_tokens(job: TextJob) -> int:
    """The server has the tokenizer. This errs high, since Ollama drops the excess unasked."""
    return sum(6 + len(message["content"].encode()) * 2 // 7 for message in _messages(job))


def _messages(job: TextJob, system_role: bool = True) -> list[Message]:
    if opening := job.opening.strip():
        job = replace(job, request=f"{job.request}\n\nBegin your reply with these words: {opening}")
    return chat_messages(job, _PLAIN, system_role)


def _with_room_for_opening(job: TextJob) -> TextJob:
    """The server writes the opening too, and a reply that ended inside it would tell nothing."""
    extra = len(job.opening.encode()) // 3
    return replace(job, target_tokens=job.target_tokens + extra, max_tokens=job.max_tokens + extra)


def _with_warning(job: TextJob) -> TextJob:
    """A server cannot be sent back a few tokens, so it is asked. To name a stock phrase is to
    suggest it, so only those are named that the story has already used."""
    told = "\n".join(exchange.reply for exchange in job.history)
    own = (phrase for phrase in job.banned if phrase not in STOCK_PHRASES)
    named = [*dict.fromkeys((*banned(job.banned).found_in(told), *map(fold, own)))][:_MOST_NAMED]
    if not named:
        return job
    return replace(job, request=f"{job.request}\n\nDo not use these phrases: {'; '.join(named)}.")


def _tokens(text: str) -> list[str]:
    """An event is one token, unless a gateway has joined several."""
    return [text] if len(text) <= 16 else [text[at : at + 4] for at in range(0, len(text), 4)]


def _overflowed(fault: Fault) -> bool:
    if isinstance(fault, Refusal):
        return fault.status == 413 or (fault.status != 429 and bool(OVERFLOW.search(fault.body)))
    return fault.name == "context_overflow"


class OpenAIBackend:
    def __init__(self, spec: TextSpec, context: Context) -> None:
        self._spec = spec
        self._context = context
        self._server = Server(spec)
        self.reclone()

    def reclone(self) -> None:
        """Forget what was learned about the server, which may have been replaced."""
        self._refused: set[str] = set()
        self._prompt_limit = self._spec.context_tokens

    def close(self) -> None:
        self._server.close()

    def _budget(self, job: TextJob) -> int:
        return min(job.max_tokens + self._spec.reasoning_tokens, self._spec.context_tokens // 2)

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        job = _with_room_for_opening(_with_warning(job))
        bare = _estimate_tokens(replace(job, history=()))
        room = self._spec.context_tokens - self._budget(job)
        limit, shrinks = self._prompt_limit, 0
        for attempts_left in reversed(range(_ATTEMPTS)):
            fitted = fit(job, min(room, max(limit, bare)), _estimate_tokens)
            began = False
            try:
                with closing(self._reply(fitted)) as pieces:
                    for piece in pieces:
                        began = True
                        yield piece
            except Fault as fault:
                if began or not attempts_left:
                    raise
                if _overflowed(fault):
                    if not fitted.history:
                        raise self._too_long() from None
                    shrinks += 1
                    limit = (bare + _estimate_tokens(fitted)) // 2 if shrinks < _SHRINKS else bare
                elif not self._adapt(fault):
                    raise
            else:
                # The limit creeps back up, in case the server has been given a larger window.
                self._prompt_limit = min(limit + 4, self._spec.context_tokens)
                return

    def _too_long(self) -> Fault:
        return Fault(
            "prompt_too_long",
            f"even without history the prompt overflows the context of {self._server.origin}; "
            "shorten the premise or the system prompt, or give the server a larger context",
            Cause.INPUT,
        )

    def _adapt(self, fault: Fault) -> bool:
        """Hosted services refuse settings that local servers take. Do without those they name."""
        if not isinstance(fault, Refusal) or fault.status not in (400, 422, 500):
            return False
        named = {key for key in _OPTIONAL if key in fault.body and fault.status != 500}
        if "max_completion_tokens" in fault.body:
            named.add("max_tokens")
        if _NO_SYSTEM_ROLE.search(fault.body):
            named.add("system")
        news = named - self._refused
        self._refused |= news
        return bool(news)

    def _body(self, job: TextJob) -> dict[str, object]:
        sampling = job.sampling
        optional = {
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "top_k": sampling.top_k,
            "min_p": sampling.min_p,
            "seed": job.seed % 2**31,
        }
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        body = {
            "model": self._spec.model,
            **{key: value for key, value in optional.items() if key not in self._refused},
            **self._spec.options,
            "messages": _messages(job, system_role="system" not in self._refused),
            "stream": True,
            limit: self._budget(job),
        }
        return {key: value for key, value in body.items() if value is not None}

    def _reply(self, job: TextJob) -> Generator[str, None, None]:
        inside = self._spec.starts_in_reasoning
        ending = Ending(job, inside)
        thoughts, told = 0, False
        with self._server.stream("chat/completions", self._body(job)) as chunks:
            for events, piece in enumerate(read_completion(self._server, chunks)):
                if events > 4 * self._budget(job):
                    raise Fault("runaway", f"{self._server.origin} ignores the token limit")
                self._context.progress("")
                if piece.is_reasoning:
                    thoughts += 1
                    continue
                if inside and thoughts and not told:  # The server took the block out, tag and all.
                    yield ending.feed("</think>")
                told = True
                for token in _tokens(piece.text):
                    if passed := ending.feed(token):
                        yield passed
                    if ending.reached:
                        return
        if thoughts and not told:
            raise self._only_reasoned(job)

    def _only_reasoned(self, job: TextJob) -> Fault:
        budget, cure = self._budget(job), "raise `reasoning_tokens`"
        if budget == self._spec.context_tokens // 2:
            cure = "raise `context_tokens`, as half of it caps the reply with `reasoning_tokens`"
        detail = f"the model only reasoned, with a limit of {budget} tokens; {cure}"
        return Fault("empty_reply", f"{detail}, or lower `options.reasoning_effort`")
