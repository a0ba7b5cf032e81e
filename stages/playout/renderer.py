"""Turns blocks into the packets that somebody wants, and does no other work."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Final

from stages.encoding.encoders import H264Encoder, OpusEncoder
from stages.encoding.packets import Packet, Track
from stages.graphics.compositor import Compositor
from stages.graphics.moment import Moment
from stages.graphics.settings import VideoSettings
from stages.playout.feed import Feed
from stages.playout.mixer import Mixer
from stages.playout.programme import Block


class Renderer:
    def __init__(
        self, feed: Feed, video: VideoSettings, mixer: Mixer, executor: Executor | None = None
    ) -> None:
        self._feed = feed
        self._video = video
        self._mixer = mixer
        self._compositor = Compositor(video, executor)
        self._h264: H264Encoder | None = None
        self._opus: OpusEncoder | None = None
        self._cuts = 0

    def audio(self, block: Block) -> list[Packet]:
        wanted = self._feed.wanted
        if Track.OPUS not in wanted:
            self._opus = None
            if Track.PCM not in wanted:
                return []
        pcm = self._mixer.mix(block)
        story: Final = "paused" if block.paused else "playing" if block.spans else "idle"
        sound = Packet(Track.PCM, block.at_sample, pcm, story=story, quiet=block.quiet)
        packets = [sound] if Track.PCM in wanted else []
        if Track.OPUS in wanted:
            self._opus = self._opus or OpusEncoder()
            packets += self._opus.encode(pcm, block.at_sample)
        return packets

    def video(self, moment: Moment, motion: bool = True) -> list[Packet]:
        wanted = self._feed.wanted
        if Track.H264 not in wanted:
            self._h264 = None
            if Track.YUV not in wanted:
                return []
        if not self._compositor.ready(moment):
            return []
        frame = self._compositor.draw(moment, motion)
        packets: list[Packet] = []
        cut, self._cuts = moment.cuts != self._cuts, moment.cuts
        if Track.H264 in wanted:
            self._h264 = self._h264 or H264Encoder(self._video)
            if cut:
                self._h264.start_afresh()
            encoded = self._h264.encode(
                frame,
                moment.pts,
                self._feed.keyframe_requests,
                self._compositor.changed,
                self._feed.regular_keyframes,
            )
            packets += (replace(each, cut=True) if cut else each for each in encoded)
        if Track.YUV in wanted:
            packets.append(Packet(Track.YUV, moment.pts, frame.data.tobytes()))
        return packets
