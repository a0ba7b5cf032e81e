"""Every key of the config file."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from paho.mqtt.client import topic_matches_sub
from pydantic import (
    AfterValidator,
    Field,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from daemon.config.sections.audience import AudienceSettings
from daemon.config.sections.history import HistorySettings
from daemon.config.sections.http import HttpSettings
from daemon.config.sections.mqtt import MqttSettings, TopicFilter
from daemon.config.sections.ray import RaySettings
from daemon.config.sections.shows import (
    OFF,
    SHORT_NAME,
    Schedule,
    ShowName,
    ShowSettings,
    Title,
    ZoneName,
    check_schedule,
)
from daemon.config.sections.twitch import TwitchSettings
from daemon.config.timetable import Timetable
from stages.graphics.settings import VideoSettings
from stages.image.protocol import ImageSpec
from stages.moderation.settings import ModerationSettings
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.settings import MusicSettings
from stages.settings import Settings
from stages.speech.protocol import SpeechSpec
from stages.story.persona import Persona
from stages.text.protocol import TextSpec

# A channel's name is the first part of its URLs and topics, where these are taken.
_RESERVED = ("api", "static", "metrics", "healthz", "readyz", "availability", "status", "incident")


def _check_channel_name(name: str) -> str:
    if not SHORT_NAME.fullmatch(name):
        raise ValueError(
            "a channel's name has up to 64 of a-z, A-Z, 0-9, - and _, and starts with a letter "
            "or digit, because it is used in URLs, topics and folders"
        )
    if name.lower() in _RESERVED:
        raise ValueError(f"this name is reserved; choose any but {', '.join(_RESERVED)}")
    return name


def _check_fact_name(name: str) -> str:
    if not (0 < len(name.strip()) <= 40 and name.isprintable()):
        raise ValueError("a fact's name has 1 to 40 printable characters")
    return name


_ChannelName = Annotated[str, AfterValidator(_check_channel_name)]
_FactName = Annotated[str, AfterValidator(_check_fact_name)]


class Models(Settings):
    """Each list is in order of preference."""

    text: tuple[TextSpec, ...] = Field(
        default=(TextSpec(backend="transformers", model="auto"),), min_length=1
    )
    image: tuple[ImageSpec, ...] = Field(
        default=(
            ImageSpec(backend="diffusers", model="IDKiro/sdxs-512-dreamshaper"),
            ImageSpec(backend="sketch"),
        ),
        min_length=1,
    )
    speech: tuple[SpeechSpec, ...] = Field(
        default=(SpeechSpec(backend="piper", model="en_US-ljspeech-medium"),), min_length=1
    )
    """If this key is left out, [Kokoro](speech.md#kokoro) comes first where there is room."""


class ChannelSettings(Persona):
    title: Title | None = None
    """What viewers call the channel. By default its name."""
    logo: Path | None = None
    """A PNG, JPEG or WebP file, for the picture, the page, the guide and the books."""
    read: Path | None = None
    """A book, or a folder of books, to read aloud instead of inventing."""
    on_demand: bool = False
    """Hold the story, and rest the models, while nobody watches or listens."""
    shows: dict[ShowName, ShowSettings] = Field(default_factory=dict, max_length=16)
    """Each takes any persona key, over the channel's own."""
    schedule: Schedule = ()
    """Each entry lasts until the next."""
    buffer_s: float = Field(default=45, ge=5, le=600)
    """How far ahead to work. This is the time that a repair may take unnoticed."""
    reruns: bool = True
    """Play earlier stories when live story runs out. With false, a card is shown."""
    reserve_minutes: float = Field(default=120, gt=0, le=10_080)
    """How much finished story is kept for reruns."""
    reserve_mb: float = Field(default=500, ge=1, le=1_000_000)
    """The most disk space that the speech and pictures of the reserve may take."""
    picture_every_s: float = Field(default=0, ge=0, le=86400)
    """About how often to paint. With 0, every segment gets a picture if there is time."""
    video: VideoSettings = VideoSettings()
    music: MusicSettings | None = None
    facts: dict[_FactName, TopicFilter] = Field(default_factory=dict, max_length=16)
    """Live facts for the story: a name, and the MQTT topic that carries its value."""
    audience: AudienceSettings = AudienceSettings()
    twitch: TwitchSettings | None = None
    outputs: tuple[SecretStr, ...] = Field(default=(), max_length=16)
    """Further destinations, as URLs."""

    @field_validator("schedule")
    @classmethod
    def _check_schedule(cls, schedule: Schedule, info: ValidationInfo) -> Schedule:
        check_schedule(schedule, list(info.data["shows"]) if "shows" in info.data else None)
        return schedule

    def of_show(self, show: str | None) -> "ChannelSettings":
        """The settings while a show is on. `None` and `OFF` give the channel's own.

        `title` stays the channel's; see `show_title`.
        """
        if show is None or show == OFF:
            return self
        return self.model_copy(update=self.shows[show].given | {"title": self.title})

    def show_title(self, show: str) -> str:
        """What viewers call one of `shows`: `book_hour` is `Book hour`."""
        words = re.sub("[_-]+", " ", show).strip()
        return self.shows[show].title or words[0].upper() + words[1:]


class Config(Settings):
    version: Literal[1] = 1
    """The version of this format."""
    state_dir: Path | None = None
    """By default `$STATE_DIRECTORY`, else the user's state folder."""
    timezone: ZoneName | None = None
    """The zone of every `schedule`, such as `Europe/Berlin`. By default the machine's."""
    unload_after_s: float | None = Field(default=180, ge=1, le=604_800)
    """A model that [no channel needs](on-demand.md) is unloaded after so long; `null` is never."""
    drills: bool = False
    """Allow fault injection."""
    log_format: Literal["text", "json"] = "text"
    """`json` writes one object a line."""
    http: HttpSettings = HttpSettings()
    mqtt: MqttSettings = MqttSettings()
    webrtc: WebrtcSettings = WebrtcSettings()
    moderation: ModerationSettings = ModerationSettings()
    history: HistorySettings = HistorySettings()
    models: Models = Models()
    ray: RaySettings | None = None
    """Runs models on other machines."""
    channels: dict[_ChannelName, ChannelSettings] = Field(
        default_factory=lambda: {"main": ChannelSettings()}, min_length=1, max_length=256
    )

    def timetable(self, channel: str) -> Timetable:
        return Timetable(self.channels[channel].schedule, self.timezone)

    def personas(self, *giving: str) -> dict[str, ChannelSettings]:
        """The settings of each channel and of each of its shows, by their key in the config.

        With `giving`, a show is left out unless it gives one of these keys itself.
        """
        return {
            f"channels.{name}" + (f".shows.{show}" if show else ""): channel.of_show(show)
            for name, channel in self.channels.items()
            for show in (None, *channel.shows)
            if not (show and giving) or channel.shows[show].model_fields_set & {*giving}
        }

    @field_validator("channels")
    @classmethod
    def _check_distinct(cls, channels: dict[str, ChannelSettings]) -> dict[str, ChannelSettings]:
        seen: dict[str, str] = {}
        for name in channels:
            if (other := seen.setdefault(name.lower(), name)) != name:
                raise ValueError(
                    f"{other} and {name} would share a folder on some disks; rename one"
                )
        return channels

    @model_validator(mode="after")
    def _check_placements(self) -> Self:
        """A launcher tells the entries of a list apart by their keys alone."""
        for kind, specs in (*self.models, ("moderation", self.moderation.classifier)):
            if placement := getattr(self.ray, kind, None):
                on_ray = placement.on_ray(specs)
                if any(spec in on_ray for spec in specs[placement.entries :]):
                    raise ValueError(
                        f"ray.{kind}: the same entry is listed for Ray and for this machine; "
                        "tell the fallback apart, with `device: cpu` for example"
                    )
        return self

    @model_validator(mode="after")
    def _check_facts(self) -> Self:
        """The story would feed on itself, and a broker may deliver each command twice."""
        for name, channel in self.channels.items():
            own = [f"{self.mqtt.prefix}/{name}/{last}" for last in ("segment", "command")]
            for fact, topic in channel.facts.items():
                if any(topic_matches_sub(topic, each) for each in own):
                    raise ValueError(
                        f"channels.{name}.facts.{fact}: this takes in the channel's own topics; "
                        "choose a narrower one"
                    )
        return self
