"""An SRT caller on the system's libsrt, since PyAV's FFmpeg is built without it."""

import ctypes
import ctypes.util
import socket
import struct
import sys

from stages.outputs.push.address import SrtAddress
from stages.outputs.push.wire import Interrupted

MISSING = (
    "srt:// needs the libsrt library: apt install libsrt1.5-gnutls, dnf install srt-libs "
    "or brew install srt"
)

_LATENCY, _PASSPHRASE, _PBKEYLEN, _STREAMID = 23, 26, 27, 46
_PAYLOAD_BYTES = 1316
_WRONG_PASSPHRASE = "the receiver refused the stream; check the passphrase on both sides"
_REJECTIONS = {
    10: _WRONG_PASSPHRASE,
    11: _WRONG_PASSPHRASE,
    16: "the receiver does not answer; check the host and the UDP port",
}


def find() -> str | None:
    names = map(ctypes.util.find_library, ("srt", "srt-gnutls"))
    return next(filter(None, names), None)


def _socket_addresses(host: str, port: int) -> list[bytes]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError):
        raise Interrupted("the host name cannot be resolved") from None
    addresses = []
    for family, *_, (ip, *_) in found:
        raw = socket.inet_pton(family, str(ip).partition("%")[0])
        rest = raw + bytes(8) if family == socket.AF_INET else bytes(4) + raw + bytes(4)
        linux = sys.platform == "linux"
        head = struct.pack("H", family) if linux else bytes([len(rest) + 4, family])
        addresses.append(head + struct.pack("!H", port) + rest)
    return addresses


class Caller:
    """Connects when it is built. Every call blocks."""

    def __init__(self, address: SrtAddress) -> None:
        if not (library := find()):
            raise Interrupted(MISSING)
        self._srt = ctypes.CDLL(library)
        self._srt.srt_startup()
        for target in _socket_addresses(address.host, address.port):
            self._socket = self._srt.srt_create_socket()
            self._configure(address)
            if self._srt.srt_connect(self._socket, target, len(target)) >= 0:
                return
        code = self._srt.srt_getrejectreason(self._socket)
        refused = f"the receiver refused the stream with code {code}; check the streamid"
        raise Interrupted(_REJECTIONS.get(code, refused) if code else _REJECTIONS[16])

    def _configure(self, address: SrtAddress) -> None:
        options = {_LATENCY: struct.pack("i", address.latency_ms)}
        if address.streamid:
            options[_STREAMID] = address.streamid.encode()
        if address.passphrase:
            options[_PASSPHRASE] = address.passphrase.encode()
            options[_PBKEYLEN] = struct.pack("i", address.key_bytes)
        for option, value in options.items():
            if self._srt.srt_setsockflag(self._socket, option, value, len(value)) < 0:
                raise Interrupted(f"libsrt refused option {option}; it may lack encryption")

    def send(self, data: bytes) -> None:
        for start in range(0, len(data), _PAYLOAD_BYTES):
            piece = data[start : start + _PAYLOAD_BYTES]
            if self._srt.srt_send(self._socket, piece, len(piece)) < 0:
                raise Interrupted("the receiver hung up or went silent")

    def close(self) -> None:
        self._srt.srt_close(self._socket)
        self._srt.srt_cleanup()
