"""A text backend that writes several stories in one pass over the weights.

On a CPU that is four times quicker than one at a time. Prompts, sampling and the end of a reply
are the daemon's own code. It suits models with plain attention only.
"""

import queue
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import torch
from transformers import AttentionInterface

from stages.backend import Context
from stages.text.ending import Ending
from stages.text.local.decoder import Decoder
from stages.text.local.loading import load
from stages.text.local.prompt import Prompter, common_length
from stages.text.local.sampler import Sampler, is_common_word
from stages.text.protocol import TextJob, TextSpec
from stages.text.window import fit

_REPLY_DEADLINE_S = 1800


@dataclass
class _Slot:
    read: list[int] = field(default_factory=list)
    unread: Sequence[int] = ()
    layers: dict[int, torch.Tensor] = field(default_factory=dict)


_Reply = Generator[None, torch.Tensor, str]


class BatchedBackend:
    """`generate` may be called from many threads, each with a slot of its own."""

    def __init__(self, spec: TextSpec, context: Context) -> None:
        self._window = spec.context_tokens
        self._model, self._tokenizer = load(spec, context)
        AttentionInterface.register("story_batch", self._attend)
        self._model.set_attn_implementation("story_batch")
        self._prompter = Prompter(self._tokenizer, False)
        self._slots: dict[str, _Slot] = {}
        self._rows: list[tuple[_Slot, _Reply, Future[str]]] = []
        self._jobs: queue.SimpleQueue[tuple[TextJob, Future[str]]] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        done: Future[str] = Future()
        self._jobs.put((job, done))
        yield done.result(_REPLY_DEADLINE_S)

    def _attend(self, module, query, key, value, *_, scaling, **__):
        """The rows lie end to end in one sequence, and each attends to its own cache."""
        outputs, at = [], 0
        for slot, _reply, _done in self._rows:
            old, new = len(slot.read), len(slot.unread)
            if module.layer_idx not in slot.layers:
                shape = (2, 1, key.shape[1], self._window, key.shape[3])
                slot.layers[module.layer_idx] = key.new_empty(shape)
            keys, values = slot.layers[module.layer_idx][..., : old + new, :]
            keys[:, :, old:], values[:, :, old:] = (x[:, :, at : at + new] for x in (key, value))
            # The heads that share a key are stacked as if they were further queries.
            asked = query[:, :, at : at + new].reshape(1, key.shape[1], -1, key.shape[3])
            mask = None
            if new > 1:
                causal = torch.ones(new, old + new, dtype=torch.bool).tril(old)
                mask = causal.repeat(query.shape[1] // key.shape[1], 1)
            output = torch.nn.functional.scaled_dot_product_attention(
                asked, keys, values, mask, scale=scaling
            )
            outputs.append(output.reshape(1, query.shape[1], new, -1))
            at += new
        return torch.cat(outputs, 2).transpose(1, 2), None

    def _reply(self, job: TextJob, slot: _Slot) -> _Reply:
        job = fit(job, self._window - job.max_tokens, lambda j: len(self._prompter.encode(j)))
        prompt = self._prompter.encode(job)
        del slot.read[common_length(tuple(slot.read), prompt[:-1]) :]
        slot.unread = prompt[len(slot.read) :]
        decoder, ending = Decoder(self._tokenizer), Ending(job, False, job.opening)
        sampler = Sampler(
            job.sampling,
            job.seed,
            self._prompter.encode_replies(job),
            lambda token: is_common_word(self._tokenizer.decode([token]), job.system + job.request),
        )
        stops, text = self._tokenizer.all_special_ids, job.opening
        for count in range(job.max_tokens):
            token = sampler.pick((yield), stops if count < job.min_tokens else ())
            if token in stops:
                break
            text += ending.feed(decoder.feed(token))
            if ending.reached:
                break
            slot.unread = [token]
        return text

    def _step(self) -> None:
        slots = [slot for slot, _, _ in self._rows]
        places = [len(slot.read) + at for slot in slots for at in range(len(slot.unread))]
        logits = self._model(
            torch.tensor([[token for slot in slots for token in slot.unread]]),
            position_ids=torch.tensor([places]),
            logits_to_keep=torch.tensor([len(slot.unread) for slot in slots]).cumsum(0) - 1,
            use_cache=False,
        ).logits[0]
        for row, scores in zip([*self._rows], logits.float(), strict=True):
            slot, reply, done = row
            slot.read += slot.unread
            try:
                reply.send(scores)
            except StopIteration as stop:
                self._rows = [other for other in self._rows if other is not row]
                done.set_result(stop.value)

    @torch.inference_mode()
    def _serve(self) -> None:
        while True:
            try:
                while not self._rows or not self._jobs.empty():
                    job, done = self._jobs.get()
                    slot = self._slots.setdefault(job.slot, _Slot())
                    self._rows.append((slot, reply := self._reply(job, slot), done))
                    next(reply)
                self._step()
            except Exception as error:  # Raised again in the threads that wait.
                rows, self._rows = self._rows, []
                for _, _, done in rows:
                    done.set_exception(error)
