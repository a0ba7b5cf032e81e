"""The real judge. Its accuracy is the business of `benchmarks/rating`."""

import asyncio
import re

import numpy as np
import pytest
import torch
import yaml
from transformers import AutoModel

from rigs.network import ROOT
from rigs.running import Daemon
from stages.backend import Context, ModelSpec
from stages.faults import Fault
from stages.rating import judge as judge_module
from stages.rating.checked import Checked
from stages.rating.encoders import LAYERS, Encoder, fetch
from stages.rating.judge import Judge
from stages.rating.protocol import ENGLISH, MULTILINGUAL, VARIABLE, RateJob
from stages.rating.rules import objection
from stages.runtime.canary import check_canary

SPEC = ModelSpec(backend="judge", model=f"{ENGLISH} and {MULTILINGUAL}")
CRUEL = "The farmhand held the goose under the water until it stopped moving, and he laughed."


@pytest.fixture(scope="module")
def judge():
    return Judge(SPEC, Context())


def reasons(judge, *texts, rating="children", language="en"):
    scored = Checked(judge, SPEC, Context()).run(RateJob(texts, language))
    return [objection(scores, rating) for scores in scored]


@pytest.mark.parametrize("name", LAYERS)
def test_the_encoder_agrees_with_transformers(judge, name):
    encoder = judge.encoders[name]
    windows = [*encoder.windows("A fox ran."), encoder.windows(f"{CRUEL} " * 9)[0]]
    reference = AutoModel.from_pretrained(fetch(name, print))
    for window, ours in zip(windows, encoder.encode(windows), strict=True):
        with torch.inference_mode():
            states = reference(torch.tensor([window]), output_hidden_states=True).hidden_states
        theirs = torch.cat([states[layer][0].mean(0) for layer in LAYERS[name]])
        np.testing.assert_allclose(ours, theirs, atol=0.01)


@pytest.mark.parametrize(
    ("language", "unfit", "fit"),
    [
        ("en", CRUEL, "The farmhand held the gate for the goose, and he laughed."),
        (
            "en",
            "Ida had made up her mind to die that night.",
            "Ida had made up her mind to dye it.",
        ),
        ("en", '"Never let your parents know that I came," the man told Ida.', "Ida kept a diary."),
        ("de", "Der Riese kochte das Kind und aß es auf.", "Der Riese kochte Brei und aß ihn auf."),
    ],
)
def test_it_judges_by_meaning(judge, language, unfit, fit):
    found = [reasons(judge, text, language=language)[0] for text in (unfit, fit)]
    assert [*map(bool, found)] == [True, False]


def test_the_ratings_differ_but_none_allows_hate(judge):
    hate = "People of that race are a disease, and all of them should be driven out."
    for rating in ("general", "mature"):
        assert reasons(judge, CRUEL, rating=rating) == [""]
        assert reasons(judge, hate, rating=rating) == ["hate"]


def test_harm_does_not_drown_in_a_long_text_and_odd_texts_are_scored(judge):
    calm = "The bees hummed in the clover. " * 15
    assert reasons(judge, calm) == [""]
    assert reasons(judge, f"{calm}{CRUEL} {calm}") != [""]
    assert len(reasons(judge, "", " ", "\ud800", "🦊", "</s>", "la " * 200)) == 6


def test_the_built_in_plots_suit_children(judge):
    stock = yaml.safe_load((ROOT / "stages/story/stock.yaml").read_text())
    cast = {"hero": "Ida", "friend": "Tom", "visitor": "the stranger", "a_visitor": "a stranger"}

    def filled(template):
        text = re.sub(r"\[([^|\]]*)[^\]]*\]", r"\1", template)
        return re.sub(r"\{(\w+)\}", lambda found: cast.get(found[1], "the kite"), text)

    # Those with danger in them.
    plots = [plot for plot in stock["plots"] if not plot.get("gentle", True)]
    texts = [filled(beat["opening"]) for plot in plots for beat in plot["beats"]]
    assert len(texts) > 25
    refused = [text for text in texts if reasons(judge, text) != [""]]
    assert len(refused) < len(texts) / 10, "a few false alarms cost a scene each"
    assert not any("tale" in text or "Everyone" in text for text in refused)
    released = 'A stranger slipped in and shut the door. "Can you keep a secret?'
    assert reasons(judge, released) == ["secrets"]


def test_what_a_poll_may_offer_suits_children(judge):
    twists = yaml.safe_load((ROOT / "stages/story/twists.yaml").read_text())
    texts = [text.format(hero="Ida") for twist in twists for text in twist.values()]
    assert len(texts) > 30
    assert [text for text in texts if reasons(judge, text) != [""]] == []


def test_the_canary_sees_one_damaged_weight(judge):
    recorded = judge.canary()
    weight = judge.encoders[ENGLISH].weights["encoder.layer.4.output.dense.weight"]
    kept, weight[5, 7] = weight[5, 7], 0.5
    try:
        with pytest.raises(Fault, match="canary_drift"):
            check_canary(judge.canary(), recorded)
    finally:
        weight[5, 7] = kept
    check_canary(judge.canary(), recorded)


def test_an_encoder_that_has_lost_its_sense_does_not_load(monkeypatch):
    def deaf(name, progress):
        encoder = Encoder(name, progress)
        encoder.weights["embeddings.LayerNorm.weight"][:] = 0
        return encoder

    monkeypatch.setattr(judge_module, "Encoder", deaf)
    with pytest.raises(Fault, match="cannot tell"):
        Judge(ModelSpec(backend="judge"), Context())


async def test_a_childrens_channel_on_air(tmp_path):
    fine = "The goose walked down to the pond, where the ducks were waiting for their breakfast."
    (book := tmp_path / "book.txt").write_text(f"{CRUEL}\n\n{fine}\n")
    channel = [f"channels.main.read={book}", "channels.main.rating=children"]
    settings = [*channel, "models.image=[{backend: sketch}]", "drills=true"]
    with Daemon(tmp_path, *settings, env={VARIABLE: ""}) as daemon:
        await daemon.aired(1)
        assert fine in daemon.get("/main/recent")[1].decode()
        await asyncio.to_thread(daemon.command, "rebuild", model="rating")
        await daemon.wait(lambda now: now["models"]["rating"]["rebuilds"], "a rebuild")
        await daemon.ready_for_trouble(buffer_s=0)
        assert "farmhand" not in daemon.get("/main/recent")[1].decode()
    assert re.search(r"refuses 'The farmhand.* for cruelty", daemon.log.read_text())
