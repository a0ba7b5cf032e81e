"""Finds what is wrong with an entry of `models.image`, without a model or a server."""

from collections.abc import Iterator

from stages.image.comfy_workflow import Workflow
from stages.image.protocol import ImageSpec

USED_BY = {
    "loras": ("diffusers", "comfyui"),
    "scheduler": ("diffusers", "comfyui"),
    "workflow": ("comfyui",),
    "base": ("diffusers",),
    "offload": ("diffusers",),
    "ip_adapter": ("diffusers",),
}
"""The other built-in backends would paint on as if these keys were not there."""


def file_problems(spec: ImageSpec) -> Iterator[tuple[str, str]]:
    """Each key of the entry, with what it lacks."""
    if spec.backend == "comfyui":
        try:
            Workflow(spec)
        except ValueError as error:
            yield "workflow", str(error)
