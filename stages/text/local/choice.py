"""Loads the tuned form of a model if it has a good verdict, and the plain one otherwise.

Each runtime is imported only when it is chosen, so that a tuned worker does without torch.
"""

from dataclasses import replace
from pathlib import Path

from stages.backend import Context, Runtime, Verdict
from stages.faults import Cause, Fault
from stages.runtime.tuning import Entry, checksum, converted_files
from stages.text.local.engine import Template
from stages.text.local.guesser import ready_guesser
from stages.text.local.loading import model_name
from stages.text.local.tuned.recipe import entry_for, obstacle
from stages.text.protocol import TextSpec


def _tuned(entry: Entry, verdict: Verdict, spec: TextSpec, context: Context) -> Template:
    from stages.text.local.tuned.template import OnnxTemplate

    try:
        if checksum(converted_files(entry.folder)) != verdict.facts["checksum"]:
            raise ValueError("its files have changed")
        return OnnxTemplate(entry.folder, spec, context.threads)
    except MemoryError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        entry.drop()
        detail = f"the converted model was damaged, and is dropped: {error}"[:300]
        # No remedy within this process can bring back the answer that its canary gave.
        raise Fault("tuned_model_damaged", detail, Cause.PROCESS) from error


def _plain(folder: Path, spec: TextSpec, context: Context, detail: str, untried: bool) -> Template:
    from stages.text.local.plain.template import TorchTemplate

    template = TorchTemplate(folder, spec, context)
    untried = untried and template.model.device.type == "cpu"
    template.runtime = replace(template.runtime, untried=untried, detail=detail)
    return template


def load_best(folder: Path, spec: TextSpec, context: Context) -> Template:
    if not context.allows_tuning(spec):
        return _plain(folder, spec, context, "", untried=False)
    if reason := obstacle(folder, spec):
        return _plain(folder, spec, context, reason, untried=False)
    entry = entry_for(folder, spec)
    verdict = entry.verdict()
    if verdict is None:
        return _plain(folder, spec, context, "", untried=True)
    if verdict.runtime is None:
        return _plain(folder, spec, context, verdict.detail, untried=False)
    try:
        return _tuned(entry, verdict, spec, context)
    except Fault as fault:
        detail = fault.detail
    return _plain(folder, spec, context, detail, untried=True)


def load_guesser(
    folder: Path, spec: TextSpec, context: Context, writer: Template
) -> tuple[Template | None, str]:
    """With a note for people. A writer does without a guesser that cannot be had."""
    ready = writer.runtime.tuned and ready_guesser(spec, entry_for(folder, spec).verdict())
    if not ready:
        return None, ""
    name, entry = model_name(ready[0]), entry_for(ready[1], ready[0])
    try:
        guesser = _tuned(entry, entry.verdict() or Verdict(None, ""), ready[0], context)
    except Fault as fault:
        return None, f"{name} cannot guess ahead: {fault.detail}"
    same_size = guesser.limits.vocabulary == writer.limits.vocabulary
    if not same_size or guesser.tokenizer.get_vocab() != writer.tokenizer.get_vocab():
        return None, f"{name} cannot guess ahead: it has another tokenizer"
    return guesser, f"{name} guesses ahead"


def load_again(folder: Path, spec: TextSpec, context: Context, was: Runtime) -> Template:
    """On the same runtime, whatever the verdict is now."""
    if not was.tuned:
        return _plain(folder, spec, context, was.detail, was.untried)
    entry = entry_for(folder, spec)
    verdict = entry.verdict()
    if verdict is None or verdict.runtime is None:
        raise Fault("tuned_model_missing", f"{entry.folder} is gone or incomplete", Cause.PROCESS)
    return _tuned(entry, verdict, spec, context)
