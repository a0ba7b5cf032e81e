"""The `mqtt` section of the config file."""

from pydantic import SecretStr

from stages.settings import Settings


class MqttSettings(Settings):
    broker: SecretStr = SecretStr("embedded")
    listen: str = "127.0.0.1:1883"
    prefix: str = "storycast"
