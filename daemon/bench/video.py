"""What playout costs, beside the H.264 encoder of stock aiortc on the same frames."""

import asyncio
import time

from aiortc.codecs.h264 import H264Encoder

from daemon.bench.rows import Row
from daemon.bench.show import PICTURE_S, SQUARE, VIDEO, WIDE, cores, on_air, segment
from daemon.config.schema import Config
from stages.encoding.encoders import video_frame
from stages.encoding.packets import Track
from stages.graphics.compositor import Compositor
from stages.playout.programme import Programme
from stages.segment import SAMPLE_RATE

_BOTH = (Track.H264, Track.OPUS)
_PEER = "stock aiortc's encode alone"
_QUICK_S = 1.5
_REST_S = 6.0
_NEAR_NOTHING = 0.05


async def _playout(
    size: tuple[int, int], still: bool, taking: tuple[Track, ...], seconds: float
) -> float:
    async with on_air(size, still, taking=taking):
        return await cores(seconds)


def _stock(size: tuple[int, int], seconds: float) -> float:
    """Only the encoder's time counts: its frames are composed for it, in its own pixel format."""
    programme, compositor, encoder = Programme(VIDEO.fps), Compositor(VIDEO), H264Encoder()
    for seq in range(6):
        programme.schedule.add(segment(seq, size))
    lead_s, used_s, frames = 2.0 if seconds >= PICTURE_S else 0.5, 0.0, 0
    while (now_s := programme.schedule.now / SAMPLE_RATE) < lead_s + seconds:
        for moment in programme.step().moments:
            frame = video_frame(compositor.draw(moment), moment.pts)
            began_s = time.process_time()
            encoder.encode(frame)
            if now_s >= lead_s:
                used_s, frames = used_s + time.process_time() - began_s, frames + 1
    return used_s / frames * VIDEO.fps


def measure(config: Config, quick: bool) -> list[Row]:
    """Always 720p30, so that machines can be compared. Ours is the whole playout, with sound."""
    seconds = _QUICK_S if quick else PICTURE_S
    short = "too short to hold a cross-fade" if quick else ""

    def moving(key: str, work: str, size: tuple[int, int]) -> Row:
        ours = asyncio.run(_playout(size, False, _BOTH, seconds))
        return Row(key, work, "cores", ours, _PEER, _stock(size, seconds), False, 2, note=short)

    def resting(key: str, work: str, taking: tuple[Track, ...]) -> Row:
        ours = asyncio.run(_playout(WIDE, True, taking, min(seconds, _REST_S)))
        return Row(key, work, "cores", ours, limit=_NEAR_NOTHING)

    rows = [moving("video.cores_moving", "Compose and encode 720p30: pan and captions", WIDE)]
    if not quick:
        rows.append(moving("video.cores_square", "The same with a 512 px picture", SQUARE))
    return [
        *rows,
        resting("video.cores_still", "A still picture, with captions and sound", _BOTH),
        resting("video.cores_idle", "Playout that no output wants", ()),
    ]
