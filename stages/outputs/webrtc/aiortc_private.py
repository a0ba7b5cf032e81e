"""All that we use of aiortc's private names. Its public sender cuts up each frame for each peer."""

from collections.abc import Callable
from typing import Any

from aioice import Connection
from aiortc import RTCDtlsTransport, RTCRtpSender
from aiortc.codecs.h264 import H264Encoder
from aiortc.rtcrtpparameters import RTCRtpSendParameters
from aiortc.rtp import AnyRtcpPacket


def ice_connection(transport: RTCDtlsTransport) -> Connection:
    return transport.transport._connection


def outgoing_srtp(transport: RTCDtlsTransport) -> Any:
    return transport._tx_srtp


async def send_packet(transport: RTCDtlsTransport, packet: bytes) -> None:
    await transport._send_rtp(packet)


def h264_payloads(unit: bytes) -> list[bytes]:
    return H264Encoder._packetize(H264Encoder._split_bitstream(unit))


def sources(sender: RTCRtpSender) -> tuple[int, int]:
    """The SSRCs that the SDP gives for the track and for its repairs."""
    return sender._ssrc, sender._rtx_ssrc


def divert_rtcp(
    sender: RTCRtpSender, parameters: RTCRtpSendParameters, hear: Callable[[AnyRtcpPacket], None]
) -> None:
    """Give `hear` what the peer says about this sender's track."""

    class StandIn:
        _ssrc = sender._ssrc

        async def _handle_rtcp_packet(self, packet: AnyRtcpPacket) -> None:
            hear(packet)

    sender.transport._register_rtp_sender(StandIn(), parameters)
