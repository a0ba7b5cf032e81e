"""Pushes a channel to `rtmp://`, `rtmps://` or `srt://`."""

from stages.encoding.packets import Track
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.outputs.push import libsrt
from stages.outputs.push.address import public_name, rtmp_url, srt_address
from stages.outputs.push.relay import Relay, Route

_QUEUE_S = 10
_BLOCKS_PER_S = 50
_FIRST_MS = 100
"""A connection's first timestamp. AAC starts a little before it, and none may be negative."""


def _is_srt(url: str) -> bool:
    return url.lower().startswith("srt:")


class PushOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        if _is_srt(url):
            srt_address(url)
            sender = "stages.outputs.push.srt:SrtSender"
        else:
            url, sender = rtmp_url(url), "stages.outputs.push.rtmp:RtmpSender"
        video = context.video
        job = {"url": url, "fps": video.fps, "kbps": video.bitrate_kbps, "first_ms": _FIRST_MS}
        queue = _QUEUE_S * (video.fps + _BLOCKS_PER_S)
        route = Route(public_name(url), sender, job, (Track.H264, Track.PCM), queue, may_skip=False)
        self._relay = Relay(route, context)

    @staticmethod
    def check(url: str) -> None:
        if not _is_srt(url):
            rtmp_url(url)
            return
        srt_address(url)
        if not libsrt.find():
            raise ValueError(libsrt.MISSING)

    @property
    def status(self) -> OutputStatus:
        return self._relay.status

    async def run(self) -> None:
        await self._relay.run()
