"""The models that `model: auto` chooses between."""

import os

from stages.backend import ModelSpec

AUTO = "auto"
VARIABLE = "STORYCAST_WRITERS"
"""Names others: the small one, and after a comma the large one, if there is to be one."""
SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"
LARGE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def is_auto(spec: ModelSpec) -> bool:
    return spec.backend == "transformers" and spec.model in (None, AUTO)


def writers() -> tuple[str, str | None]:
    """The small one and the large one."""
    names = [name for each in os.environ.get(VARIABLE, "").split(",") if (name := each.strip())]
    small, *larger = names or (SMALL, LARGE)
    return small, larger[-1] if larger else None
