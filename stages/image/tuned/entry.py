"""Finds a pipeline's place in the cache of tuned models, without importing torch."""

from importlib.metadata import version

from stages.image.diffusion_files import ModelFiles
from stages.runtime.tuning import Entry

# Raise it with any change to the layers, their plans or the tolerance.
_VERSION = 2


def entry_for(files: ModelFiles) -> Entry:
    versions = (_VERSION, version("torch"), version("diffusers"))
    recipe: tuple[object, ...] = ("image", versions, files.variant, files.recipe)
    stamps = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in files.single_files()]
    if stamps or files.scheduler:
        recipe += (stamps, files.loras, files.scheduler)
    return Entry(files.folder, repr(recipe))
