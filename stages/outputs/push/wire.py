"""What the daemon and a sender process say to each other.

Down go one line of JSON, the job, and then packets. Up come lines: `READY`, then `ALIVE` for each
second of media that was sent, or the reason for giving up. A sender that can count its receivers
also says `WATCHED` or `UNWATCHED`, at each change and every second.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

from stages.encoding.packets import Packet, Track

READY = "ready"
ALIVE = "alive"
WATCHED = "watched"
UNWATCHED = "unwatched"

_TRACKS = tuple(Track)
_HEADER = struct.Struct("<B?qI")


class Interrupted(Exception):
    """Why sending stopped. It quotes neither the URL nor the receiver, which may echo it."""


def header_of(packet: Packet) -> bytes:
    return _HEADER.pack(_TRACKS.index(packet.track), packet.keyframe, packet.pts, len(packet.data))


def read_packets(pipe: BinaryIO) -> Iterator[Packet]:
    while len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        track, keyframe, pts, size = _HEADER.unpack(header)
        if len(data := pipe.read(size)) < size:
            return
        yield Packet(_TRACKS[track], pts, data, keyframe)
