"""MPEG-TS over SRT. It blocks, so it runs in a sender process."""

import av

from stages.outputs.push.address import srt_address
from stages.outputs.push.libsrt import Caller
from stages.outputs.push.muxer import Muxer
from stages.playout.feed import Packet


class _Pending(bytearray):
    """Holds what the muxer writes, so that network errors are not raised through FFmpeg."""

    def write(self, data: bytes) -> int:
        self.extend(data)
        return len(data)


class SrtSender:
    def __init__(self, url: str, fps: int, kbps: int, first_ms: int) -> None:
        self._caller = Caller(srt_address(url))
        self._pending = _Pending()
        # Each AAC frame goes out at once, not in bundles that trail the picture.
        options = {"flush_packets": "1", "pes_payload_size": "0"}
        container = av.open(self._pending, "w", format="mpegts", container_options=options)
        self._muxer = Muxer(container, fps, kbps, first_ms)

    def send(self, packet: Packet) -> bool:
        sent = self._muxer.write(packet)
        self._caller.send(bytes(self._pending))
        self._pending.clear()
        return sent

    def close(self) -> None:
        self._caller.close()
