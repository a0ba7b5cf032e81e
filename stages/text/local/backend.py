"""`backend: transformers`: a causal language model in this process."""

import gc
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from stages.backend import Context, Floats, Runtime, Verdict
from stages.faults import Cause, Fault
from stages.runtime.hub import Progress
from stages.text.banned import banned
from stages.text.ending import Ending
from stages.text.local import drills
from stages.text.local.backtracking import Backtracker, Step
from stages.text.local.choice import load_again, load_best, load_guesser
from stages.text.local.clone import Clone
from stages.text.local.decoder import Decoder
from stages.text.local.engine import Cache, is_out_of_memory
from stages.text.local.guesser import guesser_of
from stages.text.local.guessing import Guessing
from stages.text.local.loading import find_files, model_name
from stages.text.local.prompt import Prompter
from stages.text.local.sampler import Sampler, check_logits, is_common_word
from stages.text.local.sense import check_sense, wants_sense
from stages.text.local.snapshot import Snapshot
from stages.text.local.tuned.recipe import entry_for, obstacle
from stages.text.protocol import TextJob, TextSpec
from stages.text.window import fit

# Several tokens, because with one the attention has nothing to choose between.
_CANARY = "The old fox crossed the river"
_CANARY_TOKENS = 4
_DEVICE_ERROR = re.compile(r"CUDA|CUBLAS|cuDNN|device-side assert|HIP error|MPS")


@contextmanager
def _device_faults() -> Iterator[None]:
    """After these errors the device or the heap cannot be trusted in this process."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        detail = f"{type(error).__name__}: {error}".splitlines()[0][:300]
        if is_out_of_memory(error):
            advice = "lower `cache_tokens` or `prefill_chunk`, or use a smaller model"
            raise Fault("out_of_memory", f"{detail}; {advice}", Cause.PROCESS) from error
        if _DEVICE_ERROR.search(detail):
            raise Fault("device_error", detail, Cause.PROCESS) from error
        raise


class TransformersBackend:
    def __init__(self, spec: TextSpec, context: Context) -> None:
        self._spec = spec
        self._context = context
        self._folder = find_files(spec, context.progress)
        context.progress(f"loading {model_name(spec)}")
        self._template = load_best(self._folder, spec, context)
        context.progress(f"loaded {model_name(spec)}")
        self._guesser, note = load_guesser(self._folder, spec, context, self._template)
        runtime = self._template.runtime
        self.runtime: Runtime = replace(runtime, detail=note or runtime.detail)
        self.batch_size = self._template.batch_size
        self._tokenizer = self._template.tokenizer
        self._prompter = Prompter(self._tokenizer, spec.starts_in_reasoning)
        own_limit = self._template.limits.positions or spec.context_tokens
        self.window = min(spec.context_tokens, own_limit)
        self._stops = self._stop_tokens()
        self._spelling = cache(Decoder(self._tokenizer).peek)
        self._canary = tuple(self._tokenizer.encode(_CANARY)[:_CANARY_TOKENS])
        self.reclone()
        # Not at a reload, which has to match the canary instead.
        if wants_sense(spec):
            with _device_faults():
                check_sense(model_name(spec), self._template, self._clone.engine)

    @property
    def job_bytes(self) -> int:
        return self._template.token_bytes * self.window

    @staticmethod
    def fetch(spec: TextSpec, progress: Progress) -> None:
        find_files(spec, progress)
        if Context().allows_tuning(spec) and (guesser := guesser_of(spec)):
            find_files(guesser, progress)

    @staticmethod
    def verdict(spec: TextSpec) -> Verdict | None:
        """`None` if the model has yet to be tried. No weights are loaded."""
        folder = find_files(spec, Context().progress)
        if reason := obstacle(folder, spec):
            return Verdict(None, reason)
        return entry_for(folder, spec).verdict()

    @staticmethod
    def tune(spec: TextSpec, context: Context) -> Verdict:
        folder = find_files(spec, context.progress)
        if not (verdict := TransformersBackend.verdict(spec)):
            from stages.text.local.tuned.trial import tune

            verdict = tune(folder, spec, context)
        if verdict.runtime and (guesser := guesser_of(spec)):
            try:
                TransformersBackend.tune(guesser, context)
            except Fault as fault:
                return replace(verdict, detail=f"{verdict.detail}; no guesser: {fault.detail}")
        return verdict

    def _stop_tokens(self) -> set[int]:
        """Any control token ends the reply, but for the tags around reasoning."""
        added, limits = self._tokenizer.added_tokens_decoder.items(), self._template.limits
        stops = {i for i, token in added if token.special and "think" not in token.content.lower()}
        return {token for token in (*stops, *limits.ends) if token < limits.vocabulary}

    def reclone(self) -> None:
        with _device_faults():
            self._clone = Clone(self._template, self._spec, self._canary)
            self._guesser_clone = self._guesser and Clone(self._guesser, self._spec, self._canary)

    def reload(self) -> None:
        # The damaged model goes first: there may be no room for two.
        for name in ("_clone", "_template", "_guesser_clone", "_guesser"):
            vars(self).pop(name, None)
        gc.collect()
        self._template = load_again(self._folder, self._spec, self._context, self.runtime)
        self._guesser, _ = load_guesser(self._folder, self._spec, self._context, self._template)
        self.reclone()

    def canary(self) -> Floats:
        with _device_faults():
            logits = self._clone.canary()
        check_logits(logits)
        return np.nan_to_num(logits, neginf=0.0)

    def damage(self, fault: str) -> None:
        drills.damage(self._template, self._clone, fault)

    def prompt_length(self, job: TextJob) -> int:
        return len(self._prompter.encode(job))

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        """Replies that are open together, and asked for a piece in turn, are decoded as a batch."""
        budget = min(job.max_tokens + self._spec.reasoning_tokens, self.window // 2)
        job = fit(job, self.window - budget, self.prompt_length)
        with _device_faults():
            yield from self._reply(job, budget)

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
        sampler, guesser = self._sampler(job), self._guesser_clone
        guessing = None
        if guesser:
            guessing = Guessing(clone, guesser, prompt, sampler, self._stops, progress)

        reasoning = self._spec.starts_in_reasoning
        if reasoning and self._prompter.skips_reasoning(job):
            reasoning = False
            yield "</think>"
        yield job.opening.strip()

        ending = Ending(job, reasoning, job.opening.strip())
        written, state = yield from self._write(
            job, budget, sampler, guessing, ending, logits, state
        )
        if guessing:
            guessing.keep(job.slot)
        clone.slots.commit(job.slot, [*earlier, Snapshot.take((*prompt, *written), state)])

    def _write(
        self,
        job: TextJob,
        budget: int,
        sampler: Sampler,
        guessing: Guessing | None,
        ending: Ending,
        logits: Floats,
        state: Cache,
    ) -> Generator[str, None, tuple[list[int], Cache]]:
        """Yield the reply. Return those of its tokens that were read, and the state after them."""
        clone, decoder = self._clone, Decoder(self._tokenizer)
        backtracker = Backtracker(banned(job.banned), decoder, job.opening.strip(), budget)
        read: list[int] = []
        unspelt = 0
        while True:
            place = len(read)
            early = self._stops if place < job.min_tokens else ()
            token = sampler.pick(logits, (*early, *backtracker.refused.get(place, ())))
            if token not in self._stops:
                backtracker.add(place, token, logits, state)
            ended = token in self._stops or place + 1 >= budget
            outcome = backtracker.review(ended)
            if isinstance(outcome, Step):
                sampler.forget(place + 1 - outcome.place)
                logits, state = outcome.logits, outcome.rewind(state, place)
                del read[outcome.place :]
                continue
            piece = ""
            for step in outcome:
                unspelt += 1
                if text := decoder.feed(step.token):
                    backtracker.passed(text)
                    piece, unspelt = piece + ending.feed(text, unspelt), 0
                if ending.reached or ending.tokens >= job.max_tokens:
                    ended, state = True, step.rewind(state, place)
                    del read[step.place :]
                    break
            if ended:
                yield piece + ending.feed(decoder.finish(), unspelt)
                return read, state
            read.append(token)
            alone = partial(guessing.step, read, state) if guessing else None
            logits, state = yield from clone.advance(token, state, piece, alone)
            check_logits(logits)
            self._context.progress("")
