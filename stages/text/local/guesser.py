"""Which model guesses ahead for a writer, and whether it can be had."""

from pathlib import Path

from stages.backend import Verdict
from stages.text.auto import AUTO, LARGE
from stages.text.local.loading import local_folder, model_name
from stages.text.local.tuned.recipe import entry_for
from stages.text.protocol import TextSpec

_KNOWN = {LARGE: "HuggingFaceTB/SmolLM2-135M-Instruct"}
# Past this, the processor is short of arithmetic and not of memory, and guessing loses time.
_MOST_CHECKING_COST = 1.6


def guesser_of(spec: TextSpec) -> TextSpec | None:
    name = _KNOWN.get(model_name(spec)) if spec.guesser == AUTO else spec.guesser
    return spec.model_copy(update={"model": name, "guesser": None}) if name else None


def ready_guesser(spec: TextSpec, writer: Verdict | None) -> tuple[TextSpec, Path] | None:
    """Both models must be tuned. One that the config names is used even if it may not pay."""
    guesser = guesser_of(spec)
    if not (guesser and writer and writer.runtime and (folder := local_folder(guesser))):
        return None
    if spec.guesser == AUTO and float(writer.facts["checking_cost"]) > _MOST_CHECKING_COST:
        return None
    verdict = entry_for(folder, guesser).verdict()
    return (guesser, folder) if verdict and verdict.runtime else None
