"""FLV over RTMP or RTMPS. It blocks, so it runs in a sender process."""

import errno
import os
import ssl

import av
import certifi

from stages.encoding.packets import Packet
from stages.outputs.push.muxer import Muxer
from stages.outputs.push.wire import Interrupted

_RENEW_MS = 2**31 - 60_000
"""Receivers disagree on whether a timestamp is signed, so no connection gets that far."""
_UNREACHABLE = (errno.ECONNREFUSED, errno.EHOSTUNREACH, errno.ENETUNREACH, errno.ETIMEDOUT)


def _trusted_roots() -> str:
    """PyAV's GnuTLS looks for them where its build machine kept them."""
    chosen = os.environ.get("SSL_CERT_FILE")
    return chosen or ssl.get_default_verify_paths().cafile or certifi.where()


class RtmpSender:
    def __init__(self, url: str, fps: int, kbps: int, first_ms: int) -> None:
        self._secure = url.startswith("rtmps:")
        options = {"flvflags": "no_duration_filesize", "flush_packets": "1", "tcp_nodelay": "1"}
        if self._secure:
            options |= {"tls_verify": "1", "ca_file": _trusted_roots()}
        self._container = av.open(url, "w", format="flv", container_options=options)
        self._muxer = Muxer(self._container, fps, kbps, first_ms)
        self._connected = False

    def send(self, packet: Packet) -> bool:
        if self._muxer.now_ms >= _RENEW_MS:
            self.close()
            raise Interrupted("renewing the connection before its timestamps run out")
        try:
            sent = self._muxer.write(packet)
        except av.FFmpegError as error:
            raise Interrupted(self._reason(error.errno)) from None
        self._connected |= sent
        return sent

    def _reason(self, code: int | None) -> str:
        if self._connected:
            return "the server hung up"
        if code is not None and code in _UNREACHABLE:
            return f"the server cannot be reached: {os.strerror(code)}"
        suspects = "the host name, its TLS certificate" if self._secure else "the host name"
        return f"the stream was not accepted; check {suspects} and the stream key"

    def close(self) -> None:
        self._container.close()
