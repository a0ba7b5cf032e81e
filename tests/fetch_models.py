"""Downloads what the tests use. They run with no network themselves."""

import os

from daemon.paths import prepare_environment
from daemon.workers.kinds import backend_class
from stages.moderation.settings import ClassifierSpec
from stages.speech.protocol import SpeechSpec
from stages.text.protocol import TextSpec

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
VOICES = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"]
MODELS = [
    ("text", TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-135M-Instruct")),
    ("text", TextSpec(backend="transformers", model="HuggingFaceTB/SmolLM2-360M-Instruct")),
    ("moderation", ClassifierSpec(backend="transformers", model=CLASSIFIER)),
    *(("speech", SpeechSpec(backend="piper", model=voice)) for voice in VOICES),
]

if __name__ == "__main__":
    prepare_environment()
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    for kind, spec in MODELS:
        backend_class(kind, spec.backend).fetch(spec, lambda message: None)
        print(f"{spec.model} is ready")
