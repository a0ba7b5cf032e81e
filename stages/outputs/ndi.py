"""Offers a channel as an NDI source: `ndi://NAME`."""

import re
from urllib.parse import unquote

from stages.encoding.packets import Track
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.outputs.push.relay import Relay, Route

_MAX_NAME_BYTES = 63
_QUEUE = 32
"""Under half a second: NDI is played as it arrives, so late frames are better lost."""


def _source_name(url: str) -> str:
    """Empty if the URL gives none."""
    name = unquote(url[len("ndi://") :]).strip()
    if (
        not url.lower().startswith("ndi://")
        or not name.isprintable()
        or len(name.encode()) > _MAX_NAME_BYTES
        or re.search(r'[\\/:*?"<>|]', name)
    ):
        raise ValueError(
            f"write an NDI output as ndi://NAME, with no options; the name has at most "
            f'{_MAX_NAME_BYTES} bytes and none of \\ / : * ? " < > |'
        )
    return name


class NdiOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        name = _source_name(url) or f"storycast {context.channel}"
        video = context.video
        job = {"name": name, "width": video.width, "height": video.height, "fps": video.fps}
        sender = "stages.outputs.ndi_sender:NdiSender"
        tracks = (Track.YUV, Track.PCM)
        route = Route(f"ndi://{name}", sender, job, tracks, _QUEUE, may_skip=True, counts=True)
        self._relay = Relay(route, context)

    @staticmethod
    def check(url: str) -> None:
        _source_name(url)

    @property
    def status(self) -> OutputStatus:
        return self._relay.status

    @property
    def watched(self) -> bool:
        return self._relay.watched

    async def run(self) -> None:
        await self._relay.run()
