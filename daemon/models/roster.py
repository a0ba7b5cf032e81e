"""The models that a config calls for, running."""

from collections.abc import Collection, Sequence

from daemon.api.status import Kind
from daemon.config.schema import Config
from daemon.config.sections.ray import RaySettings
from daemon.healing.incidents import Incidents
from daemon.models.auto.chooser import Chooser
from daemon.models.auto.voice import VoiceChooser
from daemon.models.model import Model
from daemon.system.tasks import Crew, crew
from daemon.workers.cluster.launcher import RayLauncher
from daemon.workers.cluster.messages import Connect
from daemon.workers.cluster.nodes import Seating
from daemon.workers.local import LocalLauncher
from stages.backend import ModelSpec
from stages.rating.protocol import judge_specs


def wanted_models(config: Config) -> dict[Kind, Sequence[ModelSpec]]:
    """Channels that read from files need no text model, and the classifier is optional."""
    invents = any(channel.read is None for channel in config.personas().values())
    languages = (each.language_tag.partition("-")[0] for each in config.personas().values())
    specs: dict[Kind, Sequence[ModelSpec]] = {
        "text": config.models.text if invents else (),
        "image": config.models.image,
        "speech": config.models.speech,
        "moderation": config.moderation.classifier,
        "rating": judge_specs(languages) if config.moderation.judge else (),
    }
    return {kind: each for kind, each in specs.items() if each}


class Roster:
    def __init__(self, tasks: Crew, incidents: Incidents, on_air: bool = True) -> None:
        self.models: dict[Kind, Model] = {}
        self._tasks = tasks
        self._incidents = incidents
        self._first_config: Config | None = None
        self._seating = Seating()
        self._launchers: dict[Kind, LocalLauncher | RayLauncher] = {}
        self._on_air = on_air
        self._chooser: Chooser | None = None
        self._voices = VoiceChooser(incidents, on_air)

    def start_wanted(
        self, config: Config, without: Collection[Kind] = (), story_in_hand: bool = False
    ) -> None:
        """The `ray` section of the first config stays.

        With `story_in_hand`, every channel has something to air while the writer loads.
        """
        self._first_config = self._first_config or config
        config = config.model_copy(update={"ray": self._first_config.ray})
        for kind, specs in wanted_models(config).items():
            if kind in without:
                continue
            if kind not in self.models:
                self._new_launcher(kind, config.ray)
            if kind == "text" and self._chooser:
                specs = self._chooser.choose(config, self.models.get(kind), story_in_hand)
            elif kind == "speech":
                specs = self._voices.choose(config)
            if kind not in self.models:
                self._start(kind, specs, config.ray)
            if isinstance(launcher := self._launchers[kind], RayLauncher):
                launcher.reconfigure(specs)
            self.models[kind].reconfigure(specs)

    def _new_launcher(self, kind: Kind, ray: RaySettings | None) -> None:
        if ray and (placement := ray.placement(kind)):
            order = Connect(ray.address, placement)
            self._launchers[kind] = RayLauncher(kind, order, self._seating)
        else:
            self._launchers[kind] = LocalLauncher()
        if kind == "text":
            self._chooser = Chooser(self._launchers[kind], self._incidents, self._on_air)

    def _start(self, kind: Kind, specs: Sequence[ModelSpec], ray: RaySettings | None) -> None:
        launcher, chooser = self._launchers[kind], self._chooser if kind == "text" else None
        placement = ray.placement(kind) if ray else None
        launch = chooser.launch if chooser else launcher
        replicas = placement.replicas if placement else 1
        model = Model(kind, specs, launch, self._incidents, replicas, launcher.close)

        async def run() -> None:
            try:
                async with crew() as tasks:
                    if chooser:
                        tasks.start("chooser", chooser.promotion.run(model))
                    elif kind == "speech":
                        tasks.start("chooser", self._voices.promotion.run(model))
                    await model.run()
            finally:
                await launcher.close()

        self.models[kind] = model
        self._tasks.start(f"model {kind}", run())

    async def stop_unwanted(self, config: Config) -> None:
        for kind in {*self.models} - {*wanted_models(config)}:
            model = self.models.pop(kind)
            await self._tasks.stop(f"model {kind}")
            model.dismiss_waiting()
