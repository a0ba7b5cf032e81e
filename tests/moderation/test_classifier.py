import math
from types import SimpleNamespace

import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertForSequenceClassification, BertModel

from stages.backend import Context
from stages.faults import Cause, Fault
from stages.moderation.checked import PROBE, Checked
from stages.moderation.protocol import ScreenJob
from stages.moderation.settings import ClassifierSpec
from stages.moderation.transformers_backend import TransformersClassifier
from stages.runtime.canary import check_canary

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SPEC = ClassifierSpec(backend="transformers", model=MODEL, labels=("negative",), device="cpu")
GOOD, BAD = "What a lovely, happy day it was. ", "It was a vile, hateful, disgusting mess. "


@pytest.fixture(scope="module")
def backend():
    return TransformersClassifier(SPEC, Context())


def tiny(folder, labels, kind=BertForSequenceClassification, bias=None, **options):
    config = BertConfig(
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        id2label=dict(enumerate(labels)),
        **options,
    )
    model = kind(config)
    if bias:
        model.classifier.bias.data = torch.tensor(bias)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(folder)
    return ClassifierSpec(backend="transformers", model=str(folder))


def test_a_real_model_refuses_by_label(backend):
    checked = Checked(backend, SPEC, Context())
    assert checked.run(ScreenJob((GOOD, BAD, *PROBE.texts))) == (False, True, False)
    assert checked.run(ScreenJob(())) == ()
    assert len(checked.run(ScreenJob(("", "\ud800")))) == 2


def test_the_end_of_a_long_text_counts(backend):
    assert backend.score(ScreenJob((GOOD * 60 + BAD * 12,)))[0] > 0.9


def test_the_canary_sees_a_damaged_weight(backend):
    recorded = backend.canary()
    check_canary(backend.canary(), recorded)
    weight = backend._model.distilbert.transformer.layer[2].ffn.lin1.weight
    kept, weight.data = weight.data, torch.zeros_like(weight)
    try:
        with pytest.raises(Fault, match="canary_drift"):
            check_canary(backend.canary(), recorded)
    finally:
        weight.data = kept


@pytest.mark.parametrize(
    ("labels", "bias", "options", "score"),
    [
        (["neutral", "toxic"], [9.0, 0.0], {}, 0),
        (["non-toxic", "rude", "cruel"], [0.0, 9.0, 9.0], {}, 1),
        (["toxic", "threat"], [-9.0, -9.0], {"problem_type": "multi_label_classification"}, 0),
        (["toxic", "threat"], [-9.0, 9.0], {"problem_type": "multi_label_classification"}, 1),
        (["toxic"], [-9.0], {}, 0),
    ],
)
def test_each_kind_of_head(tmp_path, labels, bias, options, score):
    backend = TransformersClassifier(tiny(tmp_path, labels, bias=bias, **options), Context())
    assert backend.score(PROBE) == [pytest.approx(score, abs=0.01)]


def test_infinite_logits_pass_nothing(tmp_path):
    spec = tiny(tmp_path, ["toxic"], bias=[-math.inf])
    with pytest.raises(Fault, match="nan_logits"):
        TransformersClassifier(spec, Context()).score(PROBE)


@pytest.mark.parametrize("labels", [(), ("toxic",)])
def test_unclear_labels_are_listed(tmp_path, labels):
    spec = tiny(tmp_path, ["cats", "dogs"]).model_copy(update={"labels": labels})
    with pytest.raises(Fault, match="cats, dogs; set `labels`"):
        TransformersClassifier(spec, Context())


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    with pytest.raises(Fault, match="not a trained text classifier"):
        TransformersClassifier(tiny(tmp_path, ["ok", "toxic"], BertModel), Context())


def scripted(scores, threshold=0.5):
    spec = ClassifierSpec(backend="scripted", threshold=threshold)
    return Checked(SimpleNamespace(score=lambda job: scores), spec, Context())


def test_the_threshold_decides():
    assert scripted([0.79, 0.8], 0.8).run(ScreenJob(("a", "b"))) == (False, True)


@pytest.mark.parametrize(
    ("scores", "cause"), [([math.nan], Cause.NUMERIC), ([-1], Cause.OUTPUT), ([], Cause.OUTPUT)]
)
def test_senseless_scores_are_a_fault(scores, cause):
    with pytest.raises(Fault) as caught:
        scripted(scores).run(PROBE)
    assert caught.value.cause is cause
