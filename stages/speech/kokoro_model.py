"""Kokoro's loaded model: phonemes and a style go in, and timed sound comes out."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from piper.phonemize_espeak import EspeakPhonemizer

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.runtime.hub import load_failure
from stages.runtime.textfile import read_text
from stages.speech.kokoro_files import GRAPH, TOKENS
from stages.speech.onnx_voices import bounded, open_session, run_session
from stages.speech.protocol import UNSPEAKABLE, Waveform
from stages.speech.timing import Phone, align_words, is_sound

RATE = 24_000

_FRAME = 600
# The model takes 510, but hurries on long runs, and each is one step with no sign of progress.
_MAX_PHONEMES = 200
# The sound of a phoneme begins before the frames that it is given.
_EARLY_S = 0.05
_LEAD_S, _TAIL_S = 0.08, 0.15
_ESPEAK = {"en-GB": "en", "fr-FR": "fr"}
_CANARY = "ðə fˈɑks"
# So quick that each phoneme takes one frame, which keeps the vocoder's work small.
_CANARY_SPEED = 100.0
# Sounds of espeak's English that the model has not met in English.
_IN_ENGLISH = str.maketrans({"r": "ɹ", "x": "k", "ɬ": "l", "ʲ": None})


def _heard(audio: Floats) -> slice:
    """Each run has about half a second of silence around it, which would slow dialogue down."""
    loud = np.flatnonzero(np.abs(audio) > 0.02 * np.abs(audio).max(initial=0))
    if not loud.size:
        return slice(0, None)
    return slice(max(loud[0] - round(_LEAD_S * RATE), 0), loud[-1] + round(_TAIL_S * RATE))


class KokoroModel:
    def __init__(self, folder: Path, context: Context) -> None:
        self._path = folder / GRAPH
        self._context = context
        self._espeak = EspeakPhonemizer()
        try:
            self._ids = dict(json.loads(read_text(folder / TOKENS, 4_000_000))["model"]["vocab"])
            self.load()
        except Exception as error:  # onnxruntime's errors share no base class.
            raise load_failure("Kokoro", folder, error) from error

    def load(self, harm: Callable[[onnx.GraphProto], None] = lambda graph: None) -> None:
        """A session's weights cannot be written to, so for a drill a harmed copy is loaded."""
        model = onnx.load(self._path, format="protobuf")
        graph = model.graph
        del graph.output[1:]
        # The graph rounds the length of each phoneme. Word times and the canary need those.
        (lengths,) = (node.input[0] for node in graph.node if node.op_type == "Round")
        graph.output.append(onnx.ValueInfoProto(name=lengths))
        harm(graph)
        self._session = open_session(model, self._context.threads)

    def canary(self, styles: Floats) -> Floats:
        audio, lengths = self._run([*_CANARY], styles, _CANARY_SPEED)
        return np.concatenate([audio, lengths], dtype=np.float32)

    def speak(self, text: str, styles: Floats, language: str, speed: float) -> Waveform:
        parts: list[Floats] = []
        phones: list[Phone] = []
        for run in bounded(self._phonemize(text, language), _MAX_PHONEMES):
            if not any(map(is_sound, run)):
                continue
            phonemes = [*"".join(run).strip()]
            audio, lengths = self._run(phonemes, styles, speed)
            kept, before = _heard(audio), sum(map(len, parts))
            parts.append(audio[kept])
            ends = np.cumsum(np.maximum(np.round(lengths), 1), dtype=np.float64) * _FRAME
            inside = np.clip(ends - kept.start - _EARLY_S * RATE, 0, len(parts[-1]))
            edges = ((before + inside) / RATE).tolist()
            timed = zip(phonemes, edges, edges[1:], strict=False)
            phones += (Phone(*each) for each in timed if is_sound(each[0]))
            self._context.progress("spoke a sentence")
        if not parts:
            raise Fault(UNSPEAKABLE, "Kokoro has no sounds for this text", Cause.INPUT)
        words = text.split()
        spellings = [[*filter(is_sound, self._phonemize(word, language))] for word in words]
        return Waveform(np.concatenate(parts), RATE, align_words(words, spellings, phones))

    def _phonemize(self, text: str, language: str) -> list[str]:
        # espeak reads [[this]] as raw phonemes, and takes control characters as commands.
        plain = re.sub(r"[\[\]\x00-\x1f]", " ", text)
        sentences = self._espeak.phonemize(_ESPEAK.get(language, language.lower()), plain)
        said = " ".join(map("".join, sentences))
        said = said.translate(_IN_ENGLISH) if language.startswith("en") else said
        return [symbol for symbol in said if symbol in self._ids and symbol != "$"]

    def _run(self, phonemes: list[str], styles: Floats, speed: float) -> list[Floats]:
        """A voice has one style for each number of phonemes."""
        inputs = {
            "input_ids": np.array([[0, *(self._ids[each] for each in phonemes), 0]], np.int64),
            "style": styles[len(phonemes)][None],
            "speed": np.array([speed], np.float32),
        }
        return run_session(self._session, inputs, "Kokoro")
