"""A sample of settings that are not on air: through the running models, and stored nowhere."""

import asyncio
import base64
import io
import wave
from collections.abc import Mapping
from dataclasses import replace

from daemon.api.commands import Refused
from daemon.api.status import Kind
from daemon.channel.channel import Shared
from daemon.channel.gate import ChannelGate, Gate, blocklist_for
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.config.edits.forms import Trial
from daemon.config.edits.protocol import Sample
from daemon.config.schema import ChannelSettings, Config
from daemon.healing.incidents import Incidents
from daemon.models.model import Model
from daemon.models.roster import Roster, wanted_models
from daemon.observe.metrics import Metrics
from daemon.system.errors import UsageError
from daemon.system.tasks import Crew, crew
from stages.rating.protocol import encoder_for, encoders_of
from stages.segment import SAMPLE_RATE, Line, Passage, Speech
from stages.story.protocol import Teller
from stages.story.roles import give_roles, people_of

DEADLINE_S = 240.0
_ENOUGH_CHARACTERS = 160
# A channel with less than this in its buffer goes before a preview's job.
_RANK_S = 27.0
# While a channel with less than this waits for any model, a preview asks for nothing.
_SHORT_S = 12.0
_LOOK_S = 0.25
_SLOT = "a preview"
"""No channel can have this name, and so none shares its cache in the text model."""
_BUSY = "the models were busy with what is on air, or were still loading"


def _wav(speech: Speech) -> str:
    """Every phone plays it, which is not so with Ogg."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        wav.writeframes(speech.pcm)
    return base64.b64encode(file.getvalue()).decode()


def _line(text: str, speaker: str | None, settings: ChannelSettings) -> Line:
    voice = next((one.voice for one in settings.cast if one.name == speaker), None)
    role = give_roles(settings, people_of(settings.cast)).get(speaker or "", "")
    return Line(text, voice or (None if role else settings.voice), speaker, role)


class _Sampling:
    """`sample` holds what is done so far."""

    def __init__(
        self, on_air: Mapping[Kind, Model], producer: Producer, gate: Gate, trial: Trial
    ) -> None:
        self.sample = Sample()
        self._on_air, self._producer, self._gate, self._trial = on_air, producer, gate, trial

    def note(self, text: str) -> None:
        self.sample = replace(self.sample, notes=(*self.sample.notes, text))

    async def _give_way(self) -> None:
        def short(model: Model) -> bool:
            return (least := model.least_buffer_s) is not None and least < _SHORT_S

        while any(map(short, self._on_air.values())):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_S)

    async def say(self, text: str, settings: ChannelSettings) -> None:
        if await self._gate.passes(text, "story"):
            self.sample = Sample(text=text)
            await self._speak(Passage(text, (_line(text, self._trial.speaker, settings),)))
        else:
            self.note("Moderation refuses these words on a channel with this rating.")

    async def tell(self, teller: Teller) -> None:
        told: list[Passage] = []
        while len(self.sample.text) < _ENOUGH_CHARACTERS and not (told and told[-1].closes_story):
            await self._give_way()
            for passage in await self._producer.write(teller):
                told.append(await self._producer.vet(passage))
                self.sample = Sample(told[0].title, " ".join(each.text for each in told))
        lines = tuple(line for each in told for line in each.lines)
        # Not as a story's start, at which the air may be waiting to change its voice.
        await self._speak(Passage(self.sample.text, lines))
        await self._give_way()
        if picture := await self._producer.paint(told[0]):
            self.sample = replace(self.sample, picture=base64.b64encode(picture.jpeg).decode())
        else:
            self.note("No picture of this scene passed the checks.")

    async def _speak(self, passage: Passage) -> None:
        await self._give_way()
        speech = await self._producer.speak(passage)
        if speech.unspoken:
            self.note("The voice gave no sound for these words.")
        else:
            self.sample = replace(self.sample, sound=_wav(speech))


class Previews:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._busy = False

    async def sample(self, config: Config, trial: Trial) -> Sample:
        if self._busy:
            raise Refused("another preview is being made; try again when it is done", 429)
        self._busy = True
        try:
            return await self._sample(config, trial)
        finally:
            self._busy = False

    def _models(self, tasks: Crew, config: Config, writes: bool) -> dict[Kind, Model]:
        """The air may have no use for a writer, or for a judge of this language."""
        running = dict(self._shared.models)
        (settings,) = config.channels.values()
        encoder = encoder_for(settings.language_tag.partition("-")[0])
        if "rating" in running and encoder not in encoders_of(running["rating"].spec):
            del running["rating"]
        roster = Roster(tasks, Incidents(Metrics(), lambda incident: None), on_air=False)
        needless = {*running, *(() if writes else ("text",))}
        roster.start_wanted(config, {kind for kind in wanted_models(config) if kind in needless})
        return running | roster.models

    async def _sample(self, config: Config, trial: Trial) -> Sample:
        whole = config.channels[trial.channel].of_show(trial.show)
        settings = whole.model_copy(update={"drafts": 1, "shows": {}, "schedule": ()})
        blocklist = await asyncio.to_thread(blocklist_for, config)
        config = config.model_copy(update={"channels": {trial.channel: settings}})
        async with crew() as tasks:
            models = self._models(tasks, config, writes=not trial.say)
            own = Gate(blocklist, models.get("moderation"), Metrics())
            own.judge = models.get("rating")
            gate = ChannelGate(own, lambda: settings)
            producer = Producer(models, gate, settings, lambda: _RANK_S, settings.video.aspect)
            sampling = _Sampling(self._shared.models, producer, gate, trial)
            try:
                async with asyncio.timeout(DEADLINE_S):
                    if trial.say:
                        await sampling.say(trial.say, settings)
                    else:
                        teller = asyncio.to_thread(make_teller, _SLOT, settings, gate, None, models)
                        await sampling.tell(await teller)
            except TimeoutError:
                sampling.note(f"The sample was not finished in {DEADLINE_S:.0f} s: {_BUSY}.")
            except UsageError as error:
                sampling.note(str(error).partition(".read: ")[2] or str(error))
        return sampling.sample
