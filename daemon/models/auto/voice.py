"""Where the config names no speech model, brings in Kokoro if the machine has room for it."""

import asyncio
import os
from dataclasses import dataclass

from daemon.config.schema import Config
from daemon.healing.incidents import Incidents
from daemon.models.auto.choice import MOST_BUSY, gigabytes
from daemon.models.auto.machine import cores_left, memory_left
from daemon.models.auto.promotion import SETTLE_S, Promoted, Promotion, until
from daemon.models.model import Model
from daemon.workers.kinds import threads_for
from stages.faults import Fault
from stages.speech.kokoro_files import DEFAULT_MODEL, is_downloaded
from stages.speech.kokoro_voices import NAME
from stages.speech.protocol import SpeechSpec
from stages.story.world import is_english

VARIABLE = "STORYCAST_KOKORO"
"""Names another copy of the model, or is `off`."""

# Rough costs, on one core of a Xeon. The memory is the peak while it loads.
_CORES_FOR_A_CHANNEL = 0.7
_BYTES = 1_600_000_000
_CORES_FOR_PICTURES = 1.0


@dataclass(frozen=True)
class VoiceChoice:
    kokoro: SpeechSpec | None = None
    why: str = ""
    """For people. Empty if the config leaves nothing to choose."""


def voice_choice(config: Config) -> VoiceChoice:
    model = os.environ.get(VARIABLE) or DEFAULT_MODEL
    on_ray = config.ray and config.ray.speech
    if "speech" in config.models.model_fields_set or model == "off" or on_ray:
        return VoiceChoice()
    spec, channels = SpeechSpec(backend="kokoro", model=model), config.personas().values()
    needed = _CORES_FOR_A_CHANNEL * len(config.channels)
    cores = min(cores_left(config) - _CORES_FOR_PICTURES, MOST_BUSY * threads_for("speech", spec))
    if not all(map(is_english, channels)):
        reason = "it has voices for more languages than Kokoro"
    elif any(not NAME.fullmatch(voice) for each in channels for voice in each.voices()):
        reason = "the config names voices that Kokoro does not have"
    elif needed > cores:
        reason = f"Kokoro needs {needed:.1f} cores, and {max(cores, 0):.1f} are left for it"
    elif (memory := memory_left(config)) < _BYTES:
        reason = f"Kokoro needs {gigabytes(_BYTES)}, and {gigabytes(memory)} are left for it"
    else:
        return VoiceChoice(spec, "Kokoro speaks, since there is room for it after the writer")
    return VoiceChoice(None, f"Piper speaks, because {reason}")


def spec_of_voice(config: Config, voice: str) -> SpeechSpec:
    """The entry whose files hold a voice that a channel names."""
    specs = config.models.speech
    preferred = voice_choice(config).kokoro or specs[0]
    if preferred.backend != "kokoro":
        return preferred.model_copy(update={"model": voice})
    piper = next((each for each in specs if each.backend == "piper"), None)
    if piper and not (NAME.fullmatch(voice) or voice.endswith(".bin")):
        return piper.model_copy(update={"model": voice})
    return preferred.model_copy(update={"voice": voice})


class VoiceChooser:
    """Left to itself, the healer would bring Kokoro back in the middle of a story."""

    def __init__(self, incidents: Incidents, on_air: bool = True) -> None:
        self.promotion = Promotion("speech", "speech model", self, incidents, on_air)
        self._on_air = on_air
        self._choice: VoiceChoice | None = None
        self._configured: tuple[SpeechSpec, ...] = ()
        self._in_list = False

    def choose(self, config: Config) -> tuple[SpeechSpec, ...]:
        """At the start and at each reload: the list to run now."""
        old, choice = self._choice, voice_choice(config)
        self._choice, self._configured = choice, config.models.speech
        if old is None:
            self._in_list = bool(choice.kokoro and is_downloaded(str(choice.kokoro.model)))
        elif choice.kokoro != old.kokoro:
            self._in_list = False
        if choice != old:
            self.promotion.begin_again()
        return self.specs

    @property
    def specs(self) -> tuple[SpeechSpec, ...]:
        kokoro = self._choice.kokoro if self._choice and self._in_list else None
        return (kokoro, *self._configured) if kokoro else self._configured

    async def bring_in(self, model: Model) -> Promoted | None:
        assert self._choice
        kokoro, why = self._choice.kokoro, self._choice.why
        if kokoro and not (self._in_list or self._on_air):
            why = "Piper speaks until `storycast fetch` has downloaded Kokoro"
        elif kokoro and not self._in_list:
            self.promotion.say(model, "Piper speaks until Kokoro is loaded and a story ends")
            await asyncio.sleep(SETTLE_S)
            await until(lambda: not model.asleep)
            await model.hand_over((kokoro, *self._configured))
            self._in_list = True
        self.promotion.say(model, why)
        if not (kokoro and self._on_air):
            return None
        return Promoted(kokoro, self._configured, failed="", worked="it spoke")

    def give_way(self, fault: Fault) -> str:
        self._in_list = False
        return f"Piper speaks, because Kokoro cannot: {fault.detail}"
