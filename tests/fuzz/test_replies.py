"""What model servers send."""

import base64
import io
import json
import wave
from contextlib import closing, suppress

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from stages.backend import ModelSpec
from stages.faults import Fault
from stages.image.decoding import decode_picture
from stages.image.remote_reply import first_of, no_picture, read_picture
from stages.runtime.remote import MAX_RETRY_AFTER_S, Server, _retry_after_s
from stages.speech.decoding import decode_sound
from stages.text.completion import read_completion
from stages.text.events import read_events
from tests.fuzz.inputs import SECRET, fuzz, json_values, near, near_bytes, overwritten

STREAMS = [
    ': hi\r\n\r\ndata: {"choices": [{"delta": {"content": "Søren 🦉"}}]}\r\n\r\n'
    'data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}\n\ndata: [DONE]\n\n'.encode(),
    f'event: error\rdata: {{"error": {{"message": "bad key {SECRET}"}}}}\r\r'.encode(),
]
EVENTS = json_values("choices", "delta", "content", "finish_reason", "error", "stop", SECRET)


def picture(kind, mode):
    file = io.BytesIO()
    Image.radial_gradient("L").resize((16, 12)).convert(mode).save(file, kind)
    return file.getvalue()


def wav():
    file = io.BytesIO()
    with wave.open(file, "w") as writer:
        writer.setparams((1, 2, 16000, 0, "NONE", ""))
        writer.writeframes(bytes(range(200)))
    return file.getvalue()


def encoded(container, codec):
    file = io.BytesIO()
    with av.open(file, "w", container, options={"fflags": "bitexact"}) as out:
        stream = out.add_stream(codec, 48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.arange(4800, dtype=np.int16)[None], layout="mono")
        frame.sample_rate = 48000
        out.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


PICTURES = [
    picture(*each) for each in (("PNG", "P"), ("PNG", "LA"), ("JPEG", "RGB"), ("WEBP", "RGBA"))
]
SOUNDS = [wav(), encoded("flac", "flac"), encoded("ogg", "libopus"), encoded("mp3", "mp3")]


@pytest.fixture(scope="module")
def server():
    with closing(Server(ModelSpec(backend="x", url="http://127.0.0.1", api_key=SECRET))) as server:
        yield server


@fuzz(150)
@given(near_bytes(*STREAMS), st.integers(1, 9))
def test_events_do_not_depend_on_how_they_arrive(data, size):
    def events(chunks):
        return [each for each in read_events(chunks) if each[0] != "alive"]

    assert events(data[at : at + size] for at in range(0, len(data), size)) == events([data])


@fuzz(200)
@given(near_bytes(*STREAMS) | EVENTS.map(lambda each: f"data: {json.dumps(each)}\n\n".encode()))
def test_completions(server, data):
    try:
        for piece in read_completion(server, [data]):
            assert piece.text.encode()
    except Fault as fault:
        assert fault.detail.isprintable() and SECRET not in fault.detail


@fuzz(100)
@given(near("120", "1.5", "Fri, 31 Dec 1999 23:59:59 +0100"))
def test_retry_after(header):
    assert 0 <= _retry_after_s(header) <= MAX_RETRY_AFTER_S


@fuzz(80)
@given(json_values("images", SECRET), near(f"data:,{base64.b64encode(PICTURES[0]).decode()}"))
def test_picture_replies(server, reply, text):
    assert SECRET not in no_picture(server, first_of(reply, "images")).detail
    with suppress(Fault):
        assert read_picture(server, text).shape[2] == 3


@fuzz(250)
@given(overwritten(*PICTURES))
def test_pictures(data):
    with suppress(ValueError):
        pixels = decode_picture(data)
        assert pixels.dtype == np.float32 and pixels.shape[2] == 3 and np.isfinite(pixels).all()


@fuzz(250)
@given(overwritten(*SOUNDS))
def test_sounds(data):
    with suppress(ValueError):
        samples, rate = decode_sound(data)
        assert samples.dtype == np.float32 and samples.ndim == 2 and (rate > 0 or not samples.size)


def test_the_seeds_are_valid(server):
    assert [each.text for each in read_completion(server, STREAMS[:1])] == ["Søren 🦉"]
    assert all(decode_picture(each).shape == (12, 16, 3) for each in PICTURES)
    assert all(decode_sound(each)[0].size for each in SOUNDS)
