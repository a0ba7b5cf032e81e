"""MPEG-TS over SRT. It blocks, so it runs in a sender process."""

import av

from stages.encoding.muxing import Pipe
from stages.encoding.packets import Packet
from stages.outputs.push.address import srt_address
from stages.outputs.push.libsrt import Caller
from stages.outputs.push.muxer import Muxer


class SrtSender:
    def __init__(self, url: str, fps: int, kbps: int, first_ms: int) -> None:
        self._caller = Caller(srt_address(url))
        self._pipe = Pipe()
        # Each AAC frame goes out at once, not in bundles that trail the picture.
        options = {"flush_packets": "1", "pes_payload_size": "0"}
        container = av.open(self._pipe, "w", format="mpegts", container_options=options)
        self._muxer = Muxer(container, fps, kbps, first_ms)

    def send(self, packet: Packet) -> bool:
        sent = self._muxer.write(packet)
        self._caller.send(self._pipe.take())
        return sent

    def close(self) -> None:
        self._caller.close()
