"""What goes on the wire, read back with aiortc's parsers."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from aiortc import rtp
from aiortc.codecs.h264 import h264_depayload
from aiortc.rtcrtpparameters import (
    RTCRtcpParameters,
    RTCRtpCodecParameters,
    RTCRtpHeaderExtensionParameters,
    RTCRtpSendParameters,
)

from daemon.system.tasks import cancel
from stages.encoding.packets import Packet, Track
from stages.outputs.webrtc.rtp import RtpStream
from stages.outputs.webrtc.sender import Sender
from stages.playout.feed import Feed

H264 = RTCRtpCodecParameters("video/H264", 90_000, payloadType=102)
RTX = RTCRtpCodecParameters("video/rtx", 90_000, payloadType=103, parameters={"apt": 102})
OPUS = RTCRtpCodecParameters("audio/opus", 48_000, 2, payloadType=111)
MID = RTCRtpHeaderExtensionParameters(4, "urn:ietf:params:rtp-hdrext:sdes:mid")
UNIT = b"\0\0\0\1\x65" + bytes(range(1, 256)) * 12


class Wire:
    congested = False

    def __init__(self, *codecs, mid="7"):
        parameters = RTCRtpSendParameters(list(codecs), [MID], mid, RTCRtcpParameters("name"))
        self.extensions = rtp.HeaderExtensionsMap()
        self.extensions.configure(parameters)
        self.stream = RtpStream(self, parameters, ssrc=1, rtx_ssrc=2)
        self.packets, self.reports = [], []

    def send_rtp(self, packets):
        self.packets += [rtp.RtpPacket.parse(packet, self.extensions) for packet in packets]

    def send_rtcp(self, packet):
        self.reports.append(rtp.RtcpPacket.parse(packet)[0].sender_info)

    async def asked_again(self, *numbers):
        before = len(self.packets)
        nack = rtp.RtcpRtpfbPacket(rtp.RTCP_RTPFB_NACK, 9, 1, list(numbers))
        self.stream.hear(nack)
        return self.packets[before:]


@asynccontextmanager
async def sending(video, audio):
    feed = Feed()
    task = asyncio.create_task(Sender(feed, video.stream, audio.stream, relayed=False).run())
    await asyncio.sleep(0)
    yield feed
    await cancel(task)


@pytest.mark.parametrize("start_s", [0, 47_721, 10**8])
async def test_the_tracks_start_together_and_their_reports_keep_them_in_step(start_s):
    video, audio = Wire(H264), Wire(OPUS)
    async with sending(video, audio) as feed:
        for block in range(start_s * 50, (start_s + 4) * 50):
            feed.publish(Packet(Track.OPUS, block * 960, block.to_bytes(8)))
            if block % 5 == 0:
                feed.publish(Packet(Track.H264, block * 1800, UNIT, keyframe=block % 50 == 10))
            await asyncio.sleep(0)
    assert int.from_bytes(audio.packets[0].payload) == start_s * 50 + 10
    assert [packet.marker for packet in video.packets[:3]] == [0, 0, 1]
    assert b"".join(h264_depayload(packet.payload) for packet in video.packets[:3]) == UNIT
    assert {packet.extensions.mid for packet in video.packets} == {"7"}
    assert len(video.reports) >= 3
    for seen, heard in zip(video.reports, audio.reports, strict=True):
        assert seen.ntp_timestamp == heard.ntp_timestamp
        seen_s = (seen.rtp_timestamp - video.packets[0].timestamp) % 2**32 / 90_000
        heard_s = (heard.rtp_timestamp - audio.packets[0].timestamp) % 2**32 / 48_000
        assert seen_s == pytest.approx(heard_s, abs=1e-4)


@pytest.mark.parametrize("codecs", [(H264,), (H264, RTX)], ids=["plain", "rtx"])
async def test_a_lost_packet_is_sent_again_across_the_wrap_of_its_number(codecs):
    wire = Wire(*codecs)
    wire.stream._number = 65_000
    for number in range(600):
        wire.stream.send([number.to_bytes(2)], number, mark_last=True)
    old, lost = wire.packets[0], wire.packets[530:540]
    assert [packet.sequence_number for packet in lost[4:6]] == [65_535, 0]
    again = await wire.asked_again(*(packet.sequence_number for packet in (old, *lost)))
    if RTX in codecs:
        assert {(packet.ssrc, packet.payload_type) for packet in again} == {(2, 103)}
        again = [rtp.unwrap_rtx(packet, 102, 1) for packet in again]
    assert [packet.serialize() for packet in again] == [packet.serialize() for packet in lost]


async def test_no_more_is_sent_again_than_was_sent():
    wire = Wire(H264, RTX)
    wire.stream.send([b"a", b"b", b"c"], 0, mark_last=True)
    number = wire.packets[0].sequence_number
    assert [len(await wire.asked_again(number, number)) for _ in range(3)] == [2, 1, 0]


def test_a_long_section_name_is_left_out_of_the_packets():
    wire = Wire(H264, mid="x" * 200)
    wire.stream.send([b"a"], 0, mark_last=True)
    assert wire.packets[0].extensions.mid is None
