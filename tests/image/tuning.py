"""Tunes small pipelines, which have no speed to gain, to a form of the test's choice."""

from unittest.mock import patch

from stages.backend import Context
from stages.image.diffusion import Diffusion
from stages.image.diffusion_files import find_files
from stages.image.tuned import trial
from stages.image.tuned.conversion import INT8
from stages.image.tuned.entry import entry_for


def tune(spec, form=INT8, least_gain=0, context=None):
    """The real trial and its tolerance. The verdict goes to the cache under XDG_CACHE_HOME."""
    if (earlier := Diffusion.verdict(spec)) and earlier.runtime != form.name:
        entry_for(find_files(spec, lambda message: None)).drop()
    with patch.multiple(trial, forms=lambda: [form], QUICK_ENOUGH_S=0, LEAST_GAIN=least_gain):
        return Diffusion.tune(spec, context or Context())
