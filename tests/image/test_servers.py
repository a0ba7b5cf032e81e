import base64

import numpy as np
import pytest

from stages.backend import Context
from stages.faults import Cause
from stages.image.automatic1111 import Automatic1111
from stages.image.checked import PROBE, Checked
from stages.image.openai import OpenAiImages
from stages.image.protocol import ImageJob, ImageSpec, Shot
from stages.image.sizes import shaped
from tests.image.samples import encoded, landscape
from tests.remote.servers import Reply, fault_of, serving

PIXELS = landscape(64, np.random.default_rng(0))
PNG = encoded(PIXELS)
B64 = base64.b64encode(PNG).decode()
BLACK = base64.b64encode(encoded(PIXELS * 0)).decode()
CHECKPOINTS = Reply([{"title": "xl/dream.safetensors [0a1b]", "model_name": "xl_dream"}])


def build(kind, server, **settings):
    return kind(ImageSpec(backend="remote", url=server.url, **settings), Context())


def failure(kind, reply):
    with serving(reply) as server:
        checked = Checked(build(kind, server), ImageSpec(backend="remote"), Context())
        return fault_of(checked.run, PROBE)


def test_automatic1111_gets_the_settings_and_a_scene_without_syntax():
    job = ImageJob("a fox <lora:x:1> (red)", "(ink:1.2)", "blur", seed=-1)
    options = {"sampler_name": "Euler a", "steps": 9, "override_settings": {"sd_vae": "v"}}
    with serving(CHECKPOINTS, Reply({"images": [f"data:image/png;base64,{B64}"]})) as server:
        backend = build(Automatic1111, server, model="dream", steps=4, width=64, options=options)
        pixels = backend.paint(job)
    assert np.abs(pixels - PIXELS.clip(0, 1)).max() < 0.003
    assert server.seen[1].path == "/sdapi/v1/txt2img"
    assert server.seen[1].json == {
        "sampler_name": "Euler a",
        "prompt": "a fox lora:x:1 red, (ink:1.2)",
        "negative_prompt": "blur",
        "seed": 2**32 - 1,
        "steps": 4,
        "width": 64,
        "height": 64,
        "override_settings": {"sd_model_checkpoint": "dream", "sd_vae": "v"},
        "override_settings_restore_afterwards": False,
    }


@pytest.mark.parametrize("unloading", [200, 404])
def test_automatic1111_reloads_its_checkpoint(unloading):
    with serving(Reply({}, unloading), Reply({})) as server:
        build(Automatic1111, server).reload()
    paths = [seen.path for seen in server.seen]
    assert paths == ["/sdapi/v1/unload-checkpoint", "/sdapi/v1/reload-checkpoint"]


@pytest.mark.parametrize(
    ("kind", "reply", "name", "cause"),
    [
        (Automatic1111, Reply({"images": [BLACK]}), "black_frame", Cause.OUTPUT),
        (Automatic1111, Reply({"images": []}), "bad_reply", Cause.OUTPUT),
        (Automatic1111, Reply({"images": ["é!"]}), "bad_reply", Cause.OUTPUT),
        (Automatic1111, Reply({"images": [B64[:400]]}), "bad_reply", Cause.OUTPUT),
        (Automatic1111, Reply({"error": "NansException"}, 500), "server_error", Cause.NUMERIC),
        (Automatic1111, Reply({"error": "OutOfMemory"}, 500), "server_error", Cause.OUTPUT),
        (Automatic1111, Reply({}, 404), "not_found", Cause.UNAVAILABLE),
        (OpenAiImages, Reply([]), "bad_reply", Cause.OUTPUT),
        (OpenAiImages, Reply({"data": [{"b64_json": None}]}), "bad_reply", Cause.OUTPUT),
        (
            OpenAiImages,
            Reply({"error": "content_policy_violation"}, 400),
            "filtered",
            Cause.FILTERED,
        ),
        (OpenAiImages, Reply({"error": "moderation_blocked"}), "filtered", Cause.FILTERED),
        (OpenAiImages, Reply({}, 429), "rate_limited", Cause.UNAVAILABLE),
    ],
)
def test_a_bad_server_is_a_fault(kind, reply, name, cause):
    fault = failure(kind, reply)
    assert (fault.name, fault.cause) == (name, cause)


def test_openai_stops_sending_an_option_that_the_model_refuses():
    picture = Reply({"data": [{"b64_json": B64}]})
    with serving(Reply({"error": {"param": "response_format"}}, 400), picture, picture) as server:
        backend = build(OpenAiImages, server, model="painter", width=128, height=64)
        assert backend.paint(PROBE).shape == backend.paint(PROBE).shape == (64, 64, 3)
    assert ["response_format" in seen.json for seen in server.seen] == [True, False, False]
    assert server.seen[2].path == "/images/generations"
    assert server.seen[2].json == {
        "prompt": PROBE.scene,
        "n": 1,
        "model": "painter",
        "size": "128x64",
    }


def test_the_key_follows_a_url_result_to_the_same_origin_only():
    with serving(Reply(PNG)) as storage, serving() as server:
        for url in (f"{storage.url}/a.png?sig=1", f"{server.url}/b.png"):
            server.script.append(Reply({"data": [{"url": url}]}))
        server.script.append(Reply(PNG))
        backend = build(OpenAiImages, server, api_key="dummy-key")
        assert backend.paint(PROBE).shape == backend.paint(PROBE).shape == (64, 64, 3)
    assert storage.seen[0].path == "/a.png?sig=1"
    assert "Authorization" not in storage.seen[0].headers
    assert server.seen[-1].path == "/b.png"
    assert server.seen[-1].headers["Authorization"] == "Bearer dummy-key"


def test_a_url_result_cannot_name_a_file(tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    reply = Reply({"data": [{"url": (tmp_path / "a.png").as_uri()}]})
    assert "http(s)" in failure(OpenAiImages, reply).detail


@pytest.mark.parametrize("name", ["xl_dream", "dream.safetensors", "xl/dream.safetensors [ffff]"])
def test_automatic1111_paints_only_while_the_server_lists_its_checkpoint(name):
    with serving(CHECKPOINTS, Reply({"images": [B64]}), Reply([{"title": "other"}])) as server:
        backend = build(Automatic1111, server, model=name)
        assert backend.paint(PROBE).shape == (64, 64, 3)
        fault = fault_of(backend.paint, PROBE)
    assert (fault.name, fault.cause) == ("model_missing", Cause.UNAVAILABLE)
    assert f"no checkpoint {name}; it has other" in fault.detail
    assert (server.seen[-1].method, server.seen[-1].path) == ("GET", "/sdapi/v1/sd-models")


def test_openai_sends_options_but_pays_for_one_picture_of_the_scene():
    with serving(Reply({"data": [{"b64_json": B64}]})) as server:
        build(OpenAiImages, server, options={"quality": "low", "n": 4, "prompt": "x"}).paint(PROBE)
    assert server.seen[0].json.items() >= {"quality": "low", "n": 1, "prompt": PROBE.scene}.items()


@pytest.mark.parametrize(
    ("kind", "settings", "sent"),
    [
        (Automatic1111, {}, {"width": 704, "height": 384}),
        (Automatic1111, {"options": {"width": 640}}, {"width": 640, "height": None}),
        (OpenAiImages, {"model": "gpt-image-1"}, {"size": "1536x1024"}),
        (OpenAiImages, {"model": "gpt-image-1", "width": 1024}, {"size": "1024x1024"}),
        (OpenAiImages, {"model": "unknown"}, {"size": None}),
    ],
)
def test_a_server_is_asked_for_the_frames_shape_unless_a_size_is_set(kind, settings, sent):
    with serving(Reply({"images": [B64], "data": [{"b64_json": B64}]})) as server:
        build(kind, server, **settings).paint(ImageJob("a fox", aspect=16 / 9))
    assert {key: server.seen[0].json.get(key) for key in sent} == sent


@pytest.mark.parametrize(
    ("side", "aspect", "size"),
    [(1024, 16 / 9, (1344, 768)), (512, 9 / 16, (384, 704)), (512, 40, (704, 384))],
)
def test_a_shape_keeps_the_area(side, aspect, size):
    assert shaped(side * side, aspect) == size


@pytest.mark.parametrize(
    ("shot", "prompt"),
    [
        (Shot("the mill"), "wide shot, a fox, ink"),
        (Shot("the mill", things=("key",), framing="close"), "close-up, a fox, ink"),
        (Shot("the mill", things=("<key>",), framing="insert"), "close-up of key , the mill, ink"),
        (Shot(), "a fox, ink"),
    ],
)
def test_the_prompt_follows_the_shot(shot, prompt):
    with serving(Reply({"images": [B64]})) as server:
        build(Automatic1111, server).paint(ImageJob("a fox", "ink", shot=shot))
    assert server.seen[0].json["prompt"] == prompt
