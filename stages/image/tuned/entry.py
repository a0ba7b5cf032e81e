"""Finds a pipeline's place in the cache of tuned models, without importing torch."""

from importlib.metadata import version

from stages.image.diffusion_files import ModelFiles
from stages.runtime.tuning import Entry

# Raise it with any change to the layers, their plans or the tolerance.
_VERSION = 2


def entry_for(files: ModelFiles) -> Entry:
    versions = (_VERSION, version("torch"), version("diffusers"))
    return Entry(files.folder, repr(("image", versions, files.variant, files.recipe)))
