"""The `webrtc` section of the config file."""

from stages.settings import Settings


class WebrtcSettings(Settings):
    addresses: tuple[str, ...] | None = None
    ice_servers: tuple[str, ...] = ()
