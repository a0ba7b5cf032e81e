"""The `moderation` section of the config file."""

from stages.backend import ModelSpec
from stages.settings import Settings


class ClassifierSpec(ModelSpec):
    """One entry of `moderation.classifier`."""


class ModerationSettings(Settings):
    blocklist: tuple[str, ...] = ()
    classifier: tuple[ClassifierSpec, ...] = ()
