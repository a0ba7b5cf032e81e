"""Every key of the config file."""

from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr

from daemon.http.settings import HttpSettings
from daemon.mqtt.settings import MqttSettings
from daemon.twitch.settings import TwitchSettings
from stages.image.protocol import ImageSpec
from stages.moderation.settings import ModerationSettings
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.settings import MusicSettings, VideoSettings
from stages.settings import Settings
from stages.speech.protocol import SpeechSpec
from stages.story.persona import Persona
from stages.text.protocol import TextSpec


class Models(Settings):
    """Each list is in order of preference."""

    text: tuple[TextSpec, ...] = Field(
        default=(TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-360M-Instruct"),),
        min_length=1,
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


class ChannelSettings(Persona):
    read: Path | None = None
    """A text or Markdown file to read aloud instead of inventing."""
    buffer_s: float = Field(default=45, ge=5, le=600)
    """How far ahead to work. This is the time that a repair may take unnoticed."""
    video: VideoSettings = VideoSettings()
    music: MusicSettings | None = None
    facts: dict[str, str] = Field(default_factory=dict, max_length=16)
    """Live facts for the story: a name, and the MQTT topic that carries its value."""
    twitch: TwitchSettings | None = None
    outputs: tuple[SecretStr, ...] = Field(default=(), max_length=16)
    """Further destinations, as URLs."""


class Config(Settings):
    version: Literal[1] = 1
    state_dir: Path | None = None
    """By default `$STATE_DIRECTORY`, else the user's state folder."""
    drills: bool = False
    """Allow fault injection."""
    http: HttpSettings = HttpSettings()
    mqtt: MqttSettings = MqttSettings()
    webrtc: WebrtcSettings = WebrtcSettings()
    moderation: ModerationSettings = ModerationSettings()
    models: Models = Models()
    channels: dict[str, ChannelSettings] = Field(
        default_factory=lambda: {"main": ChannelSettings()}, min_length=1, max_length=256
    )
