"""Downloads what the tests use, as they run with no network, and tunes the smoke profile."""

import os

from daemon.config.load import load_config
from daemon.system.paths import prepare_environment
from daemon.workers.kinds import backend_class
from rigs import kokoro
from rigs.network import ROOT
from stages.backend import Context, ModelSpec
from stages.moderation.settings import ClassifierSpec
from stages.rating.protocol import HEADS
from stages.speech.protocol import SpeechSpec
from stages.text import meaning
from stages.text.protocol import TextSpec

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
VOICES = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"]
MODELS = [
    ("text", TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-135M-Instruct")),
    ("text", TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-360M-Instruct")),
    ("moderation", ClassifierSpec(backend="transformers", model=CLASSIFIER)),
    *(("rating", ModelSpec(backend="judge", model=name)) for name in HEADS),
    *(("speech", SpeechSpec(backend="piper", model=voice)) for voice in VOICES),
]


def tune_smoke_models():
    """So that the daemons that tests start run as a user's does, and convert nothing meanwhile."""
    from tests.image.tuning import tune

    models = load_config(ROOT / "configs/smoke.yaml").models
    text = backend_class("text", models.text[0].backend).tune(models.text[0], Context())
    for verdict in (text, tune(models.image[0])):
        print(f"{verdict.runtime}: {verdict.detail}")


if __name__ == "__main__":
    prepare_environment()
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    for kind, spec in MODELS:
        backend_class(kind, spec.backend).fetch(spec, lambda message: None)
        print(f"{spec.model} is ready")
    kokoro.fetch()
    meaning.fetch(lambda message: None)
    tune_smoke_models()
