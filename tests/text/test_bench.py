"""That the text rows get measured. What they come to is for `storycast bench` to say."""

from itertools import cycle

from daemon.bench.text import measure
from daemon.bench.text_peers import LlamaCpp
from daemon.bench.text_speed import speed_rows
from daemon.config.schema import Config
from rigs.tiny_text import SMALL_MODEL, TUNABLE_SPREAD, tuned
from stages.backend import Context
from stages.text.local.tuned.prose import PARAGRAPHS
from tests.text.scripted import says, serving


def config(**spec):
    return Config.model_validate({"models": {"text": [spec]}})


def test_every_speed_is_measured_beside_its_peer(tiny):
    backend = tuned(tiny(spread=TUNABLE_SPREAD, intermediate_size=64))
    rows = speed_rows(backend, backend._spec, Context(), quick=False)
    assert {row.key.removeprefix("text.") for row in rows if row.gain} == {
        "decode_vs_fp32",
        "decode_vs_llama_cpp",
        "decode_long_prompt",
        "prefill",
        "batch_of_four",
        "batch_of_four_in_stories",
    }, rows


def test_a_quick_run_converts_nothing_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("stages.runtime.tuning.cache_folder", lambda: tmp_path)
    monkeypatch.setattr("daemon.bench.text._QUICK_TURNS", 1)
    rows = measure(config(backend="transformers", model=SMALL_MODEL, device="cpu"), quick=True)
    cost = next(row for row in rows if row.key == "text.core_s_per_aired_s")
    assert cost.ours > 0
    assert "not tuned yet" in cost.note
    assert not any(tmp_path.iterdir())


def test_a_server_gets_the_one_row_that_can_be_measured():
    replies = cycle(PARAGRAPHS)
    with serving(lambda _: says(next(replies))) as server:
        [row] = measure(config(backend="openai", url=server.url, model="m"), quick=False)
    assert row.ours > 0
    assert "server's own work" in row.note


def test_a_peer_that_cannot_run_is_explained(tiny, tmp_path, monkeypatch):
    other_family = LlamaCpp(tiny("mamba"), tmp_path, 1)
    assert other_family.decode(0, 1) is None
    assert "only a Llama model" in other_family.trouble
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "llama-bench on PATH" in LlamaCpp(tiny(), tmp_path, 1).trouble
