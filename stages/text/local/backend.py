"""`backend: transformers`: a causal language model in this process."""

import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cache

import torch

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.hub import Progress
from stages.text.ending import Ending
from stages.text.local import drills
from stages.text.local.clone import Clone
from stages.text.local.decoder import Decoder
from stages.text.local.loading import find_files, load
from stages.text.local.prompt import Prompter
from stages.text.local.sampler import Sampler, check_logits, is_common_word
from stages.text.local.snapshot import Snapshot, fork
from stages.text.protocol import TextJob, TextSpec
from stages.text.window import fit

# Several tokens, because with one the attention has nothing to choose between.
_CANARY = "The old fox crossed the river"
_CANARY_TOKENS = 4
_OUT_OF_MEMORY = re.compile(r"out of memory|can't allocate memory|ALLOC_FAILED", re.IGNORECASE)
_DEVICE_ERROR = re.compile(r"CUDA|CUBLAS|cuDNN|device-side assert|HIP error|MPS")


@contextmanager
def _device_faults() -> Iterator[None]:
    """After these errors the device or the heap cannot be trusted in this process."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        detail = f"{type(error).__name__}: {error}".splitlines()[0][:300]
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or _OUT_OF_MEMORY.search(detail):
            advice = "lower `cache_tokens` or `prefill_chunk`, or use a smaller model"
            raise Fault("out_of_memory", f"{detail}; {advice}", Cause.PROCESS) from error
        if _DEVICE_ERROR.search(detail):
            raise Fault("device_error", detail, Cause.PROCESS) from error
        raise


class TransformersBackend:
    def __init__(self, spec: TextSpec, context: Context) -> None:
        self._spec = spec
        self._context = context
        self._template, self._tokenizer = load(spec, context)
        self._prompter = Prompter(self._tokenizer, spec.starts_in_reasoning)
        config = self._template.config.get_text_config()
        own_limit = getattr(config, "max_position_embeddings", None) or spec.context_tokens
        self._window = min(spec.context_tokens, own_limit)
        self._stops = self._stop_tokens(config.vocab_size)
        self._spelling = cache(Decoder(self._tokenizer).peek)
        self._canary = tuple(self._tokenizer.encode(_CANARY)[:_CANARY_TOKENS])
        self.reclone()

    @staticmethod
    def fetch(spec: TextSpec, progress: Progress) -> None:
        find_files(spec, progress)

    def _stop_tokens(self, vocabulary: int) -> set[int]:
        """Any control token ends the reply, but for the tags around reasoning."""
        added = self._tokenizer.added_tokens_decoder.items()
        stops = {i for i, token in added if token.special and "think" not in token.content.lower()}
        ends = self._template.generation_config.eos_token_id
        stops.update(ends if isinstance(ends, list) else [ends])
        return {token for token in stops if token is not None and token < vocabulary}

    def reclone(self) -> None:
        with _device_faults():
            self._clone = Clone(self._template, self._spec, self._canary)
            # Read once: a step of one token is far cheaper, and still meets every matrix.
            _, self._before_canary = self._clone.forward(self._canary[:-1], None)

    def canary(self) -> Floats:
        with _device_faults():
            for snapshot in self._clone.slots.snapshots():
                snapshot.verify()
            logits, _ = self._clone.forward(self._canary[-1:], fork(self._before_canary))
        check_logits(logits)
        return logits.nan_to_num(neginf=0.0).numpy()

    def damage(self, fault: str) -> None:
        drills.damage(self._clone, self._tokenizer, fault)

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        budget = min(job.max_tokens + self._spec.reasoning_tokens, self._window // 2)
        job = fit(job, self._window - budget, lambda trial: len(self._prompter.encode(trial)))
        with _device_faults():
            yield from filter(None, self._reply(job, budget))

    def _sampler(self, job: TextJob) -> Sampler:
        instructions = job.system + job.request
        return Sampler(
            job.sampling,
            job.seed,
            said=self._prompter.encode_replies(job),
            avoidable=lambda token: is_common_word(self._spelling(token), instructions),
        )

    def _reply(self, job: TextJob, budget: int) -> Iterator[str]:
        clone, progress = self._clone, self._context.progress
        prompt = self._prompter.encode(job)
        landmarks = set() if clone.can_crop else self._prompter.landmarks(job, prompt)
        logits, state, earlier = clone.prefill(prompt, landmarks, progress)
        # Committed now, so that a retry need not read the prompt again.
        clone.slots.commit(job.slot, [*earlier, Snapshot.take(prompt, state)])

        reasoning = self._spec.starts_in_reasoning
        if reasoning and self._prompter.skips_reasoning(job):
            reasoning = False
            yield "</think>"
        yield job.opening.strip()

        sampler, decoder = self._sampler(job), Decoder(self._tokenizer)
        ending = Ending(job, reasoning, job.opening.strip())
        read, unspelt = list(prompt), 0
        for count in range(budget):
            token = sampler.pick(logits, self._stops if count < job.min_tokens else ())
            if token in self._stops:
                break
            unspelt += 1
            if piece := decoder.feed(token):
                yield ending.feed(piece, unspelt)
                unspelt = 0
            if ending.reached or ending.tokens >= job.max_tokens or count + 1 == budget:
                break
            logits, state = clone.forward([token], state)
            check_logits(logits)
            read.append(token)
            progress("")
        yield ending.feed(decoder.finish(), unspelt)
        clone.slots.commit(job.slot, [*earlier, Snapshot.take(tuple(read), state)])
