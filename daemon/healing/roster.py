"""The models that a config calls for, running."""

from collections.abc import Sequence

from daemon.config.schema import Config
from daemon.healing.incidents import Incidents
from daemon.healing.model import Model
from daemon.status import Kind
from daemon.tasks import Crew
from daemon.workers.process import launch_process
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

    def start_wanted(self, config: Config) -> None:
        for kind, specs in wanted_models(config).items():
            if kind in self.models:
                self.models[kind].reconfigure(specs)
            else:
                self.models[kind] = Model(kind, specs, launch_process, self._incidents)
                self._tasks.start(f"model {kind}", self.models[kind].run())

    async def stop_unwanted(self, config: Config) -> None:
        for kind in {*self.models} - {*wanted_models(config)}:
            model = self.models.pop(kind)
            await self._tasks.stop(f"model {kind}")
            model.dismiss_waiting()
