"""The `hls://` output."""

from time import time

from stages.outputs.hls._segmenter import Segmenter
from stages.outputs.hls._window import Window
from stages.outputs.offload import Offload
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.playout.feed import Track

_EPOCH = 1_700_000_000
"""Some players hold sequence numbers in 31 bits, which Unix time outgrows in 2038."""


class HlsOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        self.check(url)
        # No segment is shorter than a second, so an earlier run cannot have counted this far.
        self._window = Window(max(0, int(time()) - _EPOCH))
        self._offload = Offload(context.feed, Segmenter(self._window, context.video))

    @staticmethod
    def check(url: str) -> None:
        if url.lower() != "hls://":
            raise ValueError("write just hls://, with no address or options; the daemon serves it")

    @property
    def status(self) -> OutputStatus:
        if self._offload.stuck:
            return OutputStatus("hls", "retrying", "the machine is not keeping up")
        return OutputStatus("hls", "live" if self._window else "connecting")

    def playlist(self) -> str | None:
        """`None` until there is a segment."""
        return self._window.playlist()

    def segment(self, number: int) -> bytes | None:
        return self._window.segment(number)

    async def run(self) -> None:
        await self._offload.run(Track.H264, Track.PCM)
