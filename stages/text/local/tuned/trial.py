"""Converts a model, and admits the result only if it is as good as float32 and quicker."""

import gc
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from stages.backend import Context, Verdict
from stages.runtime.devices import pick_device
from stages.runtime.hub import Progress
from stages.runtime.tuning import NOT_ON_CPU, checksum, converted_files, require_room
from stages.text.local.engine import Template, is_out_of_memory
from stages.text.local.loading import model_name
from stages.text.local.plain.template import TorchTemplate
from stages.text.local.tuned.convert import convert
from stages.text.local.tuned.recipe import MOST_PERPLEXITY, RUNTIME, entry_for
from stages.text.local.tuned.scoring import Reference, encode
from stages.text.local.tuned.template import OnnxTemplate
from stages.text.protocol import TextSpec

_CHECKED_TOKENS = 3
_LEAST_SPEEDUP = 1.1
# Times the size of the weights' files. The plain model is on air meanwhile.
_MEMORY_NEEDED = 2


def tune(model: Path, spec: TextSpec, context: Context) -> Verdict:
    # These two are not kept: they cost nothing to find out again, and may change.
    if pick_device(spec).type != "cpu":
        return NOT_ON_CPU
    files = [*model.glob("model*.safetensors")] or [*model.glob("pytorch_model*.bin")]
    size = sum(path.stat().st_size for path in files)
    needed = _MEMORY_NEEDED * size
    if needed > psutil.virtual_memory().total:
        return Verdict(None, f"converting it needs {needed / 2**30:.1f} GiB of memory")

    def run(folder: Path) -> Verdict:
        require_room(model_name(spec), needed, size, folder)
        # On one thread, the time that it uses is a fair measure even on a busy machine.
        return _try(model, folder, spec, replace(context, threads=1))

    return entry_for(model, spec).make(run, context.progress)


def _token_cost_s(template: Template, prompt: Sequence[int], progress: Progress) -> float:
    """Core-seconds to read one token of a prompt and write one of a reply."""
    engine, reading, writing = template.engine(prompt[:4]), math.inf, math.inf
    for _ in range(2):
        began = time.thread_time()
        _, cache = engine.forward(prompt, None)
        reading = min(reading, (time.thread_time() - began) / len(prompt))
        for token in prompt[:6]:
            progress("measuring the speed")
            began = time.thread_time()
            _, cache = engine.forward([token], cache)
            writing = min(writing, time.thread_time() - began)
    return reading + writing


def _checking_cost(template: OnnxTemplate, prompt: Sequence[int]) -> float:
    """A pass over a few tokens, against a pass over one."""
    engine, spent = template.engine(prompt[:4]), {1: math.inf, _CHECKED_TOKENS: math.inf}
    cache: Any = engine.forward(prompt, None)[1]
    for count in [*spent] * 4:
        began = time.thread_time()
        _, cache = engine.check(prompt[:count], cache)
        spent[count] = min(spent[count], time.thread_time() - began)
    return spent[_CHECKED_TOKENS] / max(spent[1], 1e-9)


def _try(model: Path, folder: Path, spec: TextSpec, context: Context) -> Verdict:
    """One model is in memory at a time."""
    progress = context.progress
    progress("loading the reference")
    plain = TorchTemplate(model, spec, context, as_stored=True)
    try:
        convert(plain, folder, progress)
        reference = Reference(plain, progress)
        del plain
        gc.collect()
        tuned = OnnxTemplate(folder, spec, context.threads)
        if encode(tuned) != reference.parts:
            raise ValueError("its tokenizer does not survive being saved")
        score = reference.score(tuned, progress)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        # A full disk or heap says nothing about the model. Tokenizers raise no OSError for one.
        if isinstance(error, OSError) or "os error" in str(error) or is_out_of_memory(error):
            raise
        return Verdict(None, f"the model could not be converted: {error}"[:300])
    ratio, allowed = score.perplexity / score.reference, math.log(MOST_PERPLEXITY)
    facts: dict[str, float | str] = {"perplexity_ratio": ratio, "divergence": score.divergence}
    quality = (
        f"perplexity {score.perplexity:.4g} against {score.reference:.4g} in float32 "
        f"({ratio - 1:+.1%}, at most {MOST_PERPLEXITY - 1:+.0%}), "
        f"divergence {score.divergence:.3f} (at most {allowed:.3f})"
    )
    if not (ratio <= MOST_PERPLEXITY and score.divergence <= allowed):
        return Verdict(None, f"int8 spoils this model: {quality}", facts)

    prompt = reference.parts[0]
    tuned_s = _token_cost_s(tuned, prompt, progress)
    facts["checking_cost"] = _checking_cost(tuned, prompt)
    del tuned, reference
    plain = TorchTemplate(model, spec, context)
    facts["speedup"] = speedup = _token_cost_s(plain, prompt, progress) / max(tuned_s, 1e-9)
    speed = f"{speedup:.1f} times the speed of {plain.runtime.name}"
    if speedup < _LEAST_SPEEDUP:
        return Verdict(None, f"int8 gains nothing on this processor: {speed}", facts)
    facts["checksum"] = checksum(converted_files(folder))
    return Verdict(RUNTIME, f"{quality}, {speed}", facts)
