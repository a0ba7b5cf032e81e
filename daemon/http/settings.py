"""The `http` section of the config file."""

from pydantic import SecretStr

from stages.settings import Settings


class HttpSettings(Settings):
    listen: str = "127.0.0.1:8750"
    token: SecretStr | None = None
