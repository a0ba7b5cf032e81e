"""The models that a config calls for, running."""

from collections.abc import Collection, Sequence

from daemon.api.status import Kind
from daemon.config.schema import Config
from daemon.config.sections.ray import RaySettings
from daemon.healing.incidents import Incidents
from daemon.models.model import Model
from daemon.system.tasks import Crew
from daemon.workers.cluster.launcher import RayLauncher
from daemon.workers.cluster.messages import Connect
from daemon.workers.cluster.nodes import Seating
from daemon.workers.local import LocalLauncher
from stages.backend import ModelSpec


def wanted_models(config: Config) -> dict[Kind, Sequence[ModelSpec]]:
    """Channels that read from files need no text model, and the classifier is optional."""
    invents = any(channel.read is None for channel in config.channels.values())
    specs: dict[Kind, Sequence[ModelSpec]] = {
        "text": config.models.text if invents else (),
        "image": config.models.image,
        "speech": config.models.speech,
        "moderation": config.moderation.classifier,
    }
    return {kind: each for kind, each in specs.items() if each}


class Roster:
    def __init__(self, tasks: Crew, incidents: Incidents) -> None:
        self.models: dict[Kind, Model] = {}
        self._tasks = tasks
        self._incidents = incidents
        self._first_config: Config | None = None
        self._seating = Seating()
        self._launchers: dict[Kind, LocalLauncher | RayLauncher] = {}

    def start_wanted(self, config: Config, without: Collection[Kind] = ()) -> None:
        """The `ray` section of the first config stays."""
        self._first_config = self._first_config or config
        for kind, specs in wanted_models(config).items():
            if kind in without:
                continue
            if kind not in self.models:
                self._start(kind, specs, self._first_config.ray)
            if isinstance(launcher := self._launchers[kind], RayLauncher):
                launcher.reconfigure(specs)
            self.models[kind].reconfigure(specs)

    def _start(self, kind: Kind, specs: Sequence[ModelSpec], ray: RaySettings | None) -> None:
        launcher: LocalLauncher | RayLauncher
        if ray and (placement := ray.placement(kind)):
            launcher = RayLauncher(kind, Connect(ray.address, placement), self._seating)
            model = Model(kind, specs, launcher, self._incidents, placement.replicas)
        else:
            launcher = LocalLauncher()
            model = Model(kind, specs, launcher, self._incidents)

        async def run() -> None:
            try:
                await model.run()
            finally:
                await launcher.close()

        self.models[kind], self._launchers[kind] = model, launcher
        self._tasks.start(f"model {kind}", run())

    async def stop_unwanted(self, config: Config) -> None:
        for kind in {*self.models} - {*wanted_models(config)}:
            model = self.models.pop(kind)
            await self._tasks.stop(f"model {kind}")
            model.dismiss_waiting()
