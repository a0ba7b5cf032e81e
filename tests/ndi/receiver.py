"""A real NDI receiver: `python -m tests.ndi.receiver ADDRESS SECONDS` prints what arrived as JSON.

It calls the runtime that cyndilib bundles directly, because cyndilib can only connect by
discovery, and the tests have no mDNS.
"""

import ctypes as c
import json
import os
import sys
import time

import numpy as np
from cyndilib import receiver as binding

UYVY_OR_BGRA, HIGHEST_BANDWIDTH, VIDEO, AUDIO = 1, 100, 1, 2


def structure(**fields):
    return type("Structure", (c.Structure,), {"_fields_": list(fields.items())})


Settings = structure(
    name=c.c_char_p, address=c.c_char_p, colour=c.c_int, bandwidth=c.c_int, fields=c.c_bool,
    own_name=c.c_char_p,
)  # fmt: skip
Video = structure(
    width=c.c_int, height=c.c_int, fourcc=c.c_int, rate_n=c.c_int, rate_d=c.c_int,
    aspect=c.c_float, scan=c.c_int, timecode=c.c_int64, data=c.POINTER(c.c_uint8), stride=c.c_int,
    metadata=c.c_char_p, timestamp=c.c_int64,
)  # fmt: skip
Audio = structure(
    rate=c.c_int, channels=c.c_int, samples=c.c_int, timecode=c.c_int64, data=c.POINTER(c.c_float),
    stride=c.c_int, metadata=c.c_char_p, timestamp=c.c_int64,
)  # fmt: skip


def receive(address, seconds):
    ndi = c.CDLL(binding.__file__)
    ndi.NDIlib_initialize()
    ndi.NDIlib_recv_create_v3.restype = c.c_void_p
    settings = Settings(None, address.encode(), UYVY_OR_BGRA, HIGHEST_BANDWIDTH, False, b"test")
    receiver = c.c_void_p(ndi.NDIlib_recv_create_v3(c.byref(settings)))
    frames, blocks, deadline = [], [], time.monotonic() + 40
    while (len(blocks) < seconds * 50 or not frames) and time.monotonic() < deadline:
        video, audio = Video(), Audio()
        kind = ndi.NDIlib_recv_capture_v2(receiver, c.byref(video), c.byref(audio), None, 100)
        if kind == VIDEO:
            rows = np.ctypeslib.as_array(video.data, (video.height, video.stride))
            uyvy = rows[:, : video.width * 2].reshape(-1, 4).mean(axis=0).tolist()
            shape = [video.width, video.height, video.rate_n / video.rate_d]
            frames.append({**times(video), "uyvy": uyvy, "shape": shape})
            ndi.NDIlib_recv_free_video_v2(receiver, c.byref(video))
        elif kind == AUDIO:
            peak = float(np.abs(np.ctypeslib.as_array(audio.data, (audio.samples,))).max())
            blocks.append({**times(audio), "peak": peak, "shape": [audio.rate, audio.channels]})
            ndi.NDIlib_recv_free_audio_v2(receiver, c.byref(audio))
    return {"frames": frames, "blocks": blocks}


def times(frame):
    return {"timestamp": frame.timestamp / 1e7, "timecode": frame.timecode / 1e7}


if __name__ == "__main__":
    print(json.dumps(receive(sys.argv[1], float(sys.argv[2]))), flush=True)
    os._exit(0)
