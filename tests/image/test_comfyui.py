import json
import subprocess
import sys

import pytest
from PIL import Image

from daemon.cli import main
from daemon.config.load import load_config
from daemon.doctor.entries import entries
from daemon.doctor.servers import check_server
from rigs.network import ROOT
from stages.backend import Context
from stages.faults import Cause
from stages.image.checked import PROBE
from stages.image.comfy_workflow import Workflow
from stages.image.comfyui import ComfyUi
from stages.image.protocol import ImageJob, ImageSpec
from tests.image.comfy_server import comfyui
from tests.remote.servers import Reply, fault_of


def node(kind, **inputs):
    return {"class_type": kind, "inputs": inputs, "_meta": {"title": "Café"}}


CLASSIC = {
    "3": node(
        "KSampler", seed=5, steps=20, cfg=8, sampler_name="euler", scheduler="normal",
        model=["4", 0], positive=["10", 0], negative=["10", 1], latent_image=["5", 0],
    ),
    "4": node("CheckpointLoaderSimple", ckpt_name="mine.safetensors"),
    "5": node("EmptyLatentImage", width=512, height=512, batch_size=4),
    "6": node("CLIPTextEncode", text="a bottle", clip=["4", 1]),
    "7": node("CLIPTextEncode", text="watermark", clip=["4", 1]),
    "8": node("VAEDecode", samples=["3", 0], vae=["4", 2]),
    "9": node("SaveImage", filename_prefix="mine", images=["8", 0]),
    "10": node("ControlNetApplyAdvanced", positive=["6", 0], negative=["7", 0], image=["11", 0]),
    "11": node("LoadImage", image="poses/a.png"),
    "12": node("PreviewImage", images=["11", 0]),
}  # fmt: skip
FLUX = {
    "1": node("UNETLoader", unet_name="flux.safetensors"),
    "2": node("CLIPTextEncodeFlux", clip_l="a cat", t5xxl="a cat", guidance=3.5),
    "3": node("ConditioningZeroOut", conditioning=["2", 0]),
    "4": node("CFGGuider", cfg=1, positive=["2", 0], negative=["3", 0], model=["1", 0]),
    "5": node("RandomNoise", noise_seed=1),
    "6": node("EmptySD3LatentImage", width=1024, height=1024),
    "7": node("ModelSamplingFlux", width=1024, height=1024),
}


@pytest.fixture
def saved_as(tmp_path):
    def save(graph, encoding="utf-8"):
        text = graph if isinstance(graph, str) else json.dumps(graph, indent=2, ensure_ascii=False)
        (tmp_path / "w.json").write_text(text, encoding, newline="\r\n")
        return tmp_path / "w.json"

    return save


def build(server, **settings):
    settings = settings if "workflow" in settings else {"model": "xl.safetensors"} | settings
    return ComfyUi(ImageSpec(backend="comfyui", url=server.url, **settings), Context())


def inputs_of(graph):
    return {name: each["inputs"] for name, each in graph.items()}


def filled(workflow, **settings):
    spec = ImageSpec(backend="comfyui", workflow=workflow, **settings)
    return inputs_of(Workflow(spec).filled('a "fox" %negative% \\1', "blur", 7, 16 / 9))


def test_the_built_in_workflow_gets_the_settings_and_a_scene_without_syntax():
    job = ImageJob("a (red:9) fox embedding:x", "(ink:1.2)", "blur", seed=-1, aspect=9 / 16)
    loras = [{"model": "a"}, {"model": "b", "weight": 0.5}]
    with comfyui() as server:
        backend = build(server, loras=loras, steps=4, scheduler="lcm", options={"front": True})
        assert backend.paint(job).shape == (64, 64, 3)
    sent = inputs_of(server.graphs[0])
    assert sent["prompt"] == {"clip": ["lora1", 1], "text": "a red:9 fox embedding x, (ink:1.2)"}
    assert (sent["negative"]["text"], sent["model"]) == ("blur", {"ckpt_name": "xl.safetensors"})
    assert (sent["lora1"]["model"], sent["lora1"]["strength_model"]) == (["lora0", 0], 0.5)
    sampler = {"model": ["lora1", 0], "seed": 2**32 - 1, "steps": 4, "sampler_name": "lcm"}
    assert sent["sampler"].items() >= sampler.items()
    assert (sent["canvas"]["width"], sent["canvas"]["height"]) == (768, 1344)
    assert server.posts("/prompt")[0]["front"] is True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exported_workflow_needs_no_editing(saved_as, encoding):
    with comfyui() as server:
        backend = build(server, workflow=saved_as(CLASSIC, encoding))
        for scene in ("an owl", "a fox"):
            backend.paint(ImageJob(scene, negative="blur", seed=7, aspect=16 / 9))
    expected = inputs_of(json.loads(json.dumps(CLASSIC)))
    expected["3"]["seed"] = 7
    expected["5"] = {"width": 704, "height": 384, "batch_size": 1}
    expected["6"]["text"], expected["7"]["text"] = "a fox", "watermark, blur"
    expected["9"] = {"images": ["8", 0]}
    assert inputs_of(server.graphs[1]) == expected
    # Not the owner's own preview, though that came last.
    assert server.seen[-1].path.startswith("/view?filename=9+%26+")


def test_a_flux_workflow_keeps_its_zeroed_negative_and_its_two_sizes(saved_as):
    sent = filled(saved_as(FLUX), model="other.safetensors", guidance=2)
    assert sent["2"] == dict.fromkeys(("clip_l", "t5xxl"), 'a "fox" %negative% \\1') | {
        "guidance": 2
    }
    assert (sent["1"]["unet_name"], sent["4"]["cfg"]) == ("other.safetensors", 1)
    assert (sent["5"]["noise_seed"], sent["6"]["width"]) == (7, 1024)


def test_marks_say_where_the_words_go(saved_as):
    sent = filled(saved_as(CLASSIC | {"13": node("Text", value="inkstyle, %prompt%")}), width=640)
    assert sent["13"]["value"] == 'inkstyle, a "fox" %negative% \\1'
    assert (sent["6"]["text"], sent["5"]["width"], sent["5"]["height"]) == ("a bottle", 640, 640)


@pytest.mark.parametrize(
    ("content", "entry", "said"),
    [
        ({"nodes": [], "links": []}, "", "Export (API)"),
        ("{,}", "", "is not JSON"),
        ("[" * 10**5, "", "is not JSON"),
        (" " * 2_000_001, "", "limit"),
        ({"1": node("SaveImage")}, "", "write %prompt%"),
        (FLUX, "steps: 4", "no place for `steps`"),
        (FLUX, "loras: [{model: a}]", "put them in your own"),
        (FLUX, "workflow: ./absent.json", "absent.json"),
        (FLUX, "workflow: null", "needs a `workflow`"),
        (FLUX, "backend: automatic1111", "it is for comfyui"),
        (FLUX | {"99": node("EmptyLatentImage", width="%w%", height=8)}, "", "99 needs a width"),
    ],
    ids=range(11),
)
def test_check_says_what_is_wrong_with_a_workflow(saved_as, capsys, content, entry, said):
    usual = ["backend: comfyui", "url: 'http://127.0.0.1:9'", "workflow: ./w.json"]
    lines = {line.partition(":")[0]: line for line in (*usual, entry)}
    config = saved_as(content).with_name("c.yaml")
    config.write_text(f"models:\n  image: [{{{', '.join(lines.values())}}}]")
    assert main(["check", "-c", str(config)]) == 2
    assert said in capsys.readouterr().err


MISSING = {"4": {"errors": [{"message": "Value not in list", "details": "ckpt_name: 'xl'"}]}}


def failing(kind):
    return ["execution_error", {"node_type": "KSampler", "exception_type": kind}]


@pytest.mark.parametrize(
    ("fate", "name", "said"),
    [
        (Reply({"error": {}, "node_errors": MISSING}, 400), "bad_workflow", "node 4: Value not"),
        (Reply({"error": "no outputs", "node_errors": []}, 400), "bad_workflow", "no outputs"),
        (Reply({"prompt_id": "a", "node_errors": MISSING}), "bad_workflow", "ckpt_name"),
        (Reply({"prompt_id": "../a"}), "bad_workflow", "../a"),
        ("lost", "job_lost", "restarted"),
        (["execution_interrupted", {}], "interrupted", "someone"),
        (failing("RuntimeError"), "render_failed", "KSampler: RuntimeError"),
        (failing("torch.OutOfMemoryError"), "out_of_memory", "KSampler"),
        (["execution_success", {}], "bad_reply", "without a picture"),
    ],
)
def test_a_job_that_fails_is_a_fault_and_the_next_is_painted(fate, name, said):
    with comfyui(fate) as server:
        backend = build(server)
        fault = fault_of(backend.paint, PROBE)
        assert backend.paint(PROBE).shape == (64, 64, 3)
    assert fault.name == name and said in fault.detail
    repairable = name in ("render_failed", "out_of_memory", "bad_reply")
    assert fault.cause is (Cause.OUTPUT if repairable else Cause.UNAVAILABLE)
    # The server would answer a second probe with the same seed from its cache.
    assert len({graph["sampler"]["inputs"]["seed"] for graph in server.graphs}) == 2


@pytest.mark.parametrize(("place", "left"), [("running", []), ("pending", ["theirs"])])
def test_a_job_that_takes_too_long_is_withdrawn_and_no_other(place, left):
    with comfyui(place) as server:
        server.running += left
        backend = build(server)
        backend._server.stall_s = 0.4
        assert fault_of(backend.paint, PROBE).name == "stall"
    assert (server.running, server.pending) == (left, [])


@pytest.mark.parametrize(
    ("nodes", "level", "said"),
    [
        ({"LoadImage": {"image": [[], {"image_upload": True}]}}, "ok", "has what the workflow"),
        ({"VAEDecode": None}, "fail", "has no node VAEDecode"),
        ({"CheckpointLoaderSimple": {"ckpt_name": [["b"], {}]}}, "fail", "; it has b"),
        ({"KSampler": {"sampler_name": ["COMBO", {"options": []}]}}, "fail", "no euler for"),
    ],
)
def test_the_doctor_asks_for_each_node_and_file(saved_as, nodes, level, said):
    with comfyui() as server:
        server.nodes = nodes
        entry = f"{{backend: comfyui, url: '{server.url}', workflow: {saved_as(CLASSIC)}}}"
        listed = entries(load_config(None, [f"models.image=[{entry}]"]))
        found = check_server(next(each for each in listed if each.kind == "image"))
    assert found.level == level and said in found.detail


def test_black_pictures_are_refused_and_healed_by_dropping_the_servers_models(tmp_path):
    with comfyui("painted", "black") as server:
        entry = f"{{backend: comfyui, url: '{server.url}', model: xl.safetensors}}"
        words = [
            "--set",
            f"models.image=[{entry}, {{backend: sketch}}]",
            "a fox",
            "-o",
            tmp_path / "fox.png",
        ]
        words += ["--set", "channels.main.video={width: 720, height: 1280}"]
        command = [sys.executable, "-m", "daemon", "paint", *words]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert "painted by comfyui" in done.stdout, done.stderr
    assert server.posts("/free") == [{"unload_models": True, "free_memory": True}]
    assert Image.open(tmp_path / "fox.png").convert("L").getextrema()[1] > 100
    assert inputs_of(server.graphs[-1])["canvas"]["height"] == 1344
