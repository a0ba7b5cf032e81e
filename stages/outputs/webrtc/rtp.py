"""One track's RTP stream to one peer: numbers, reports, and resending what was lost."""

import secrets
import struct
from collections.abc import Sequence

from aiortc import rtp
from aiortc.codecs import is_rtx
from aiortc.rtcrtpparameters import RTCRtpSendParameters

from stages.outputs.webrtc.link import Link

_HISTORY = 512
"""Packets that can be sent again. Their payloads are shared by all peers."""
_HEADER = struct.Struct("!BBHII")
_VERSION, _HAS_EXTENSION, _MARKER = 0x80, 0x10, 0x80


def _extension(parameters: RTCRtpSendParameters) -> bytes:
    """The header extension that names the section, if one was agreed."""
    agreed = rtp.HeaderExtensionsMap()
    agreed.configure(parameters)
    profile, value = agreed.set(rtp.HeaderExtensions(mid=parameters.muxId))
    # A long name would not leave room for the payload, and the SDP has the SSRC anyway.
    return struct.pack("!HH", profile, len(value) // 4) + value if 0 < len(value) <= 20 else b""


class RtpStream:
    """It takes the place of aiortc's sender."""

    def __init__(
        self, link: Link, parameters: RTCRtpSendParameters, ssrc: int, rtx_ssrc: int
    ) -> None:
        self.link = link
        self.reports_received = 0
        self.picture_lost = False
        """Set when the peer asks for a keyframe."""
        codec = next(each for each in parameters.codecs if not is_rtx(each))
        repairs = (each for each in parameters.codecs if is_rtx(each))
        self._type = codec.payloadType or 0
        self._rtx_type = next(
            (each.payloadType for each in repairs if each.parameters["apt"] == self._type), None
        )
        self._rate = codec.clockRate
        self._ssrc, self._rtx_ssrc = ssrc, rtx_ssrc
        self._name = bytes(rtp.RtcpSdesPacket.cname(ssrc, parameters.rtcp.cname or ""))
        self._extension = _extension(parameters)
        self._flags = _VERSION | (_HAS_EXTENSION if self._extension else 0)
        self._origin = secrets.randbits(32)
        # In the lower half: SRTP cannot decrypt after a wrap that comes before its first packet.
        self._number, self._rtx_number = secrets.randbits(15), secrets.randbits(15)
        self._history: list[tuple[int, int, int, bytes] | None] = [None] * _HISTORY
        self._packets = self._octets = self._resends_left = 0

    def send(self, payloads: Sequence[bytes], pts: int, mark_last: bool) -> None:
        timestamp = (self._origin + pts) & 0xFFFFFFFF
        last = len(payloads) - 1 if mark_last else None
        packets = []
        for index, payload in enumerate(payloads):
            number = self._number = (self._number + 1) & 0xFFFF
            marker = _MARKER if index == last else 0
            self._history[number % _HISTORY] = (number, marker, timestamp, payload)
            header = _HEADER.pack(self._flags, marker | self._type, number, timestamp, self._ssrc)
            packets.append(header + self._extension + payload)
            self._octets += len(payload)
        self._packets += len(packets)
        # One for each packet sent, so that no peer can draw more than twice the stream.
        self._resends_left = min(self._resends_left + len(packets), _HISTORY)
        self.link.send_rtp(packets)

    def report(self, ntp_time: int, media_s: float) -> None:
        """Tell the peer which moment of the stream `ntp_time` is."""
        info = rtp.RtcpSenderInfo(
            ntp_timestamp=ntp_time,
            rtp_timestamp=(self._origin + round(media_s * self._rate)) & 0xFFFFFFFF,
            packet_count=self._packets & 0xFFFFFFFF,
            octet_count=self._octets & 0xFFFFFFFF,
        )
        self.link.send_rtcp(bytes(rtp.RtcpSrPacket(self._ssrc, info)) + self._name)

    def hear(self, packet: rtp.AnyRtcpPacket) -> None:
        if isinstance(packet, rtp.RtcpRrPacket | rtp.RtcpSrPacket):
            self.reports_received += 1
        elif isinstance(packet, rtp.RtcpRtpfbPacket) and packet.fmt == rtp.RTCP_RTPFB_NACK:
            for number in packet.lost[: self._resends_left]:
                self._resend(number)
        elif isinstance(packet, rtp.RtcpPsfbPacket):
            self.picture_lost |= packet.fmt in (rtp.RTCP_PSFB_PLI, rtp.RTCP_PSFB_FIR)

    def _resend(self, lost: int) -> None:
        kept = self._history[lost % _HISTORY]
        if not kept or kept[0] != lost:
            return
        number, marker, timestamp, payload = kept
        kind, ssrc = self._type, self._ssrc
        if self._rtx_type is not None:
            number = self._rtx_number = (self._rtx_number + 1) & 0xFFFF
            kind, ssrc, payload = self._rtx_type, self._rtx_ssrc, lost.to_bytes(2) + payload
        header = _HEADER.pack(self._flags, marker | kind, number, timestamp, ssrc)
        self._resends_left -= 1
        self.link.send_rtp([header + self._extension + payload])
