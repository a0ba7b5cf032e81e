"""Loads the tuned form of a pipeline if it has a good verdict, and else the plain one."""

import gc
import logging
from dataclasses import replace

from stages.backend import Context, Runtime, Verdict
from stages.faults import Cause, Fault
from stages.image.diffusion_files import ModelFiles
from stages.image.diffusion_model import DiffusionModel
from stages.image.protocol import ImageSpec
from stages.image.tuned import store
from stages.image.tuned.conversion import obstacle
from stages.image.tuned.entry import entry_for
from stages.runtime.devices import pick_device
from stages.runtime.tuning import Entry

log = logging.getLogger(__name__)


def _load_tuned(
    files: ModelFiles, spec: ImageSpec, context: Context, entry: Entry, verdict: Verdict
) -> DiffusionModel | str:
    """The model, or why it would not load."""
    try:
        return DiffusionModel(files, spec, context, store.load(entry.folder, verdict))
    except Exception as error:  # Each library fails in its own way.
        if isinstance(error, Fault) and error.cause is Cause.PROCESS:
            raise
        return f"the tuned form of {files.name} would not load: {error}"[:300]


def load_best(
    files: ModelFiles, spec: ImageSpec, context: Context
) -> tuple[DiffusionModel, Runtime, Verdict | None]:
    """Also returns the verdict by which a tuned form was loaded."""
    if not context.allows_tuning(spec) or pick_device(spec).type != "cpu":
        model = DiffusionModel(files, spec, context)
        offload = "" if model.offload == "off" else f", offload: {model.offload}"
        return model, Runtime(f"torch {model.precision}{offload}"), None
    entry = entry_for(files)
    verdict, trouble = entry.verdict(), None
    if verdict and verdict.runtime:
        tuned = _load_tuned(files, spec, context, entry, verdict)
        if isinstance(tuned, DiffusionModel):
            return tuned, Runtime(verdict.runtime, tuned=True), verdict
        trouble = tuned
        gc.collect()
    model = DiffusionModel(files, spec, context)
    plain = Runtime(f"torch {model.precision}")
    # Only now is it clear that the trouble was not with the model's own files.
    if trouble:
        log.warning("%s; it is dropped, and will be made again", trouble)
        entry.drop()
        return model, replace(plain, untried=True, detail=trouble), None
    reason = verdict.detail if verdict else obstacle(model.template)
    return model, replace(plain, untried=reason is None, detail=reason or ""), None


def load_again(
    files: ModelFiles, spec: ImageSpec, context: Context, verdict: Verdict | None
) -> DiffusionModel:
    """The same form as before, whatever the cache says now: no other would match the canary."""
    if verdict is None:
        return DiffusionModel(files, spec, context)
    tuned = _load_tuned(files, spec, context, entry_for(files), verdict)
    if isinstance(tuned, str):
        raise Fault("tuned_form_lost", tuned, Cause.PROCESS)
    return tuned
