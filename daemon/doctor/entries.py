"""The entries of the model lists that the config puts to use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from daemon.api.status import Kind
from daemon.config.schema import Config
from daemon.models.auto.choice import Choice
from daemon.models.auto.machine import choice_for
from daemon.models.auto.voice import spec_of_voice
from daemon.models.roster import wanted_models
from stages.backend import ModelSpec
from stages.rating.protocol import encoders_of
from stages.text.auto import is_auto, writers

_TORCH_BACKENDS = ("transformers", "diffusers")
_KEYS = {"moderation": "moderation.classifier.{n}", "rating": "moderation.judge"}


@dataclass(frozen=True)
class Entry:
    key: str
    kind: Kind
    spec: ModelSpec
    first: bool
    """The others are loaded only while this one is broken."""
    last: bool
    here: bool
    """Whether this machine runs it, not a Ray cluster."""

    @property
    def uses_torch(self) -> bool:
        return self.here and self.spec.backend in _TORCH_BACKENDS

    @property
    def has_files(self) -> bool:
        return self.uses_torch or (self.here and self.spec.backend in ("piper", "kokoro", "judge"))


def _is_here(config: Config, kind: Kind, spec: ModelSpec, specs: Sequence[ModelSpec]) -> bool:
    placement = config.ray.placement(kind) if config.ray else None
    return not (placement and spec in placement.on_ray(specs))


def _with_writers(entry: Entry, choice: Choice | None) -> list[Entry]:
    """The large writer is looked at once it is in use. `check_writer` speaks of its memory."""
    if entry.kind != "text" or not is_auto(entry.spec):
        return [entry]
    small = replace(entry, spec=entry.spec.model_copy(update={"model": writers()[0]}))
    if choice and choice.large and choice.ready and small.spec == choice.small.spec:
        return [small, replace(entry, spec=choice.large.spec, first=False, last=False)]
    return [small]


def _each_encoder(entry: Entry) -> list[Entry]:
    if entry.kind != "rating":
        return [entry]
    specs = (entry.spec.model_copy(update={"model": name}) for name in encoders_of(entry.spec))
    return [replace(entry, spec=spec) for spec in specs]


def entries(config: Config) -> list[Entry]:
    listed = [
        Entry(
            _KEYS.get(kind, "models.{kind}.{n}").format(kind=kind, n=n),
            kind,
            spec,
            first=n == 0,
            last=n == len(specs) - 1,
            here=_is_here(config, kind, spec, specs),
        )
        for kind, specs in wanted_models(config).items()
        for n, spec in enumerate(specs)
    ]
    listed = [each for entry in listed for each in _each_encoder(entry)]
    choice = choice_for(config)
    return [each for entry in listed for each in _with_writers(entry, choice)]


def voices(config: Config) -> list[Entry]:
    """The channels' own, which the preferred speech backend loads beside its model."""
    preferred = config.models.speech[0]
    here = _is_here(config, "speech", preferred, config.models.speech)
    keys = {
        voice: key
        for key, channel in reversed(config.personas().items())
        for voice in sorted(channel.voices())
        if voice != preferred.model
    }
    return [
        Entry(key, "speech", spec_of_voice(config, voice), True, True, here)
        for voice, key in keys.items()
    ]
