"""Scores text with any transformers text-classification model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.moderation.protocol import ScreenJob
from stages.moderation.settings import ClassifierSpec
from stages.runtime.devices import pick_device, pick_dtype
from stages.runtime.hub import Progress, find_model, load_failure

_FILES = ("*.json", "*.txt", "*.model")
# A short window keeps one bad sentence from drowning in a long harmless text.
_WINDOW_TOKENS = 128
_HARMLESS = re.compile(r"no[nt].*|neutral|normal|ok|safe|sfw|clean|benign|acceptable", re.I)


def _find(spec: ClassifierSpec, progress: Progress) -> Path:
    name = spec.model or ""
    folder = find_model(name, (*_FILES, "*.safetensors"), progress, ignore=("*/*",))
    if any(folder.glob("*.safetensors")):
        return folder
    return find_model(name, (*_FILES, "pytorch_model*.bin"), progress, ignore=("*/*",))


def _refused_labels(spec: ClassifierSpec, names: Mapping[int, str], exclusive: bool) -> list[int]:
    known = {name.casefold(): index for index, name in names.items()}
    wanted = {label.casefold() for label in spec.labels}
    wanted = wanted or {name for name in known if not _HARMLESS.fullmatch(name)}
    if not wanted or wanted - known.keys() or (exclusive and len(wanted) == len(known)):
        raise Fault(
            "bad_labels",
            f"{spec.model} has the labels {', '.join(names.values())}; "
            "set `labels` to those that should be refused",
            Cause.UNAVAILABLE,
        )
    return sorted(known[name] for name in wanted)


class TransformersClassifier:
    def __init__(self, spec: ClassifierSpec, context: Context) -> None:
        torch.set_num_threads(context.threads)
        self._progress = context.progress
        self._device = pick_device(spec)
        folder = _find(spec, context.progress)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder)
            model, report = AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=pick_dtype(spec, context, self._device), output_loading_info=True
            )
        except Exception as error:  # Each file format has errors of its own.
            raise load_failure(spec.model or "", folder, error) from error
        if report["missing_keys"]:
            # transformers fills the gap with random weights, which would judge at random.
            raise Fault(
                "load_failed",
                f"{spec.model} is not a trained text classifier: it lacks "
                f"{min(report['missing_keys'])}; choose a text-classification model",
                Cause.UNAVAILABLE,
            )
        self._model = model.to(self._device).eval()
        config = model.config
        self._exclusive = (
            config.num_labels > 1 and config.problem_type != "multi_label_classification"
        )
        self._refused = _refused_labels(spec, config.id2label, self._exclusive)
        positions = getattr(config, "max_position_embeddings", _WINDOW_TOKENS)
        self._window = min(_WINDOW_TOKENS, self._tokenizer.model_max_length, positions)

    @staticmethod
    def fetch(spec: ClassifierSpec, progress: Progress) -> None:
        _find(spec, progress)

    def score(self, job: ScreenJob) -> Sequence[float]:
        return [max(map(self._score, self._windows(text)), default=0.0) for text in job.texts]

    def canary(self) -> Floats:
        """Two or three logits have no spread to measure drift by, so the last layer goes too."""
        ids = self._tokenizer("The fox ran.", return_tensors="pt")["input_ids"].to(self._device)
        with torch.inference_mode():
            output = self._model(input_ids=ids, output_hidden_states=True)
        layers = getattr(output, "hidden_states", None) or output.decoder_hidden_states
        answer: Floats = torch.cat([output.logits[0], layers[-1].flatten()]).float().cpu().numpy()
        return answer

    def _windows(self, text: str) -> Iterator[list[int]]:
        encoded = self._tokenizer(
            text.encode(errors="replace").decode(),
            truncation=True,
            max_length=self._window,
            stride=self._window // 4,
            return_overflowing_tokens=True,
            split_special_tokens=True,
        )
        return filter(None, encoded["input_ids"])

    def _score(self, ids: list[int]) -> float:
        with torch.inference_mode():
            inputs = torch.tensor([ids], device=self._device)
            logits = self._model(input_ids=inputs).logits[0].float()
        # Checked here, as a sigmoid or `max` would hide them.
        if not logits.isfinite().all():
            raise Fault("nan_logits", "the classifier's logits are not finite", Cause.NUMERIC)
        if not logits.any():
            raise Fault("zero_logits", "the classifier's logits are all zero", Cause.NUMERIC)
        self._progress("scoring")
        if self._exclusive:
            return min(float(logits.softmax(0)[self._refused].sum()), 1.0)
        return float(logits.sigmoid()[self._refused].max())
