"""One loaded Piper voice."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from piper import PiperConfig, PiperVoice

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.runtime.hub import load_failure
from stages.runtime.textfile import read_text
from stages.speech.onnx_voices import bounded, open_session, run_session
from stages.speech.piper_files import speaker_number
from stages.speech.protocol import UNSPEAKABLE, Waveform
from stages.speech.timing import Phone, align_words, is_sound

# Memory grows with the square of this, and a short text of numbers can have thousands.
_MAX_PHONEMES = 400
_SENTENCE_GAP_S = 0.2
_CANARY_IDS = 16
# So quick that each phoneme takes one frame, which keeps the vocoder's work small.
_CANARY_LENGTH_SCALE = 0.01


def _open_session(model: onnx.ModelProto, threads: int) -> onnxruntime.InferenceSession:
    del model.graph.output[1:]
    # The graph rounds up the length of each phoneme. Word times and the canary need those.
    lengths = [node.input[0] for node in model.graph.node if node.op_type == "Ceil"]
    if len(lengths) == 1:
        model.graph.output.append(onnx.ValueInfoProto(name=lengths[0]))
    return open_session(model, threads)


class Voice:
    def __init__(self, path: Path, context: Context) -> None:
        self._path = path
        self._context = context
        self._speakers: dict[str, int | None] = {}
        try:
            settings = json.loads(read_text(Path(f"{path}.json"), 4_000_000))
            self._config = PiperConfig.from_dict(settings)
            self._session = _open_session(onnx.load(path, format="protobuf"), context.threads)
            self.reclone()
            self.recorded = self.canary()
        except Exception as error:  # onnxruntime's errors share no base class.
            raise load_failure(path.name, path.parent, error) from error

    def reclone(self) -> None:
        self._piper = PiperVoice(self._session, self._config)

    def damage(self, harm: Callable[[onnx.GraphProto], None]) -> None:
        """A session's weights cannot be written to, so a harmed copy takes its place."""
        model = onnx.load(self._path, format="protobuf")
        harm(model.graph)
        self._session = _open_session(model, self._context.threads)
        self.reclone()

    def canary(self) -> Floats:
        known = sorted({i for ids in self._config.phoneme_id_map.values() for i in ids})
        ids = known[:: max(len(known) // _CANARY_IDS, 1)][:_CANARY_IDS]
        audio, lengths = self._run(ids, 0.0, _CANARY_LENGTH_SCALE, 0.0)
        return np.concatenate([audio, lengths], dtype=np.float32)

    def speaker(self, name: str) -> int | None:
        """Raise `Fault` if there is none of this name or number."""
        if name not in self._speakers:
            self._speakers[name] = speaker_number(self._path, name)
        return self._speakers[name]

    def speak(self, text: str, speed: float, speaker: str = "") -> Waveform:
        config = self._config
        rate = config.sample_rate
        parts: list[Floats] = []
        phones: list[Phone] = []
        for phonemes in (
            run for each in self._phonemize(text) for run in bounded(each, _MAX_PHONEMES)
        ):
            if not any(map(is_sound, phonemes)):
                continue
            if parts:
                parts.append(np.zeros(round(rate * _SENTENCE_GAP_S / speed), np.float32))
            audio, lengths = self._run(
                self._piper.phonemes_to_ids(phonemes),
                config.noise_scale,
                config.length_scale / speed,
                config.noise_w_scale,
                self.speaker(speaker),
            )
            phones += self._phones(phonemes, lengths, sum(map(len, parts)))
            parts.append(audio)
            self._context.progress("spoke a sentence")
        if not parts:
            raise Fault(UNSPEAKABLE, f"{self._path.stem} has no sounds for this text", Cause.INPUT)
        words = text.split()
        spellings = [
            [symbol for each in self._phonemize(word) for symbol in each if is_sound(symbol)]
            for word in words
        ]
        return Waveform(np.concatenate(parts), rate, align_words(words, spellings, phones))

    def _phonemize(self, text: str) -> list[list[str]]:
        # Piper reads [[this]] as raw phonemes, and espeak takes control characters as commands.
        plain = re.sub(r"[\[\]\x00-\x1f]", " ", text)
        known = self._config.phoneme_id_map
        return [[p for p in each if p in known] for each in self._piper.phonemize(plain)]

    def _phones(self, phonemes: list[str], lengths: Floats, offset: int) -> list[Phone]:
        """Nothing for a voice whose ids are not: start, pad, each phoneme with a pad, end."""
        if len(lengths) != 2 * len(phonemes) + 3:
            return []
        ends = offset + np.cumsum(np.ceil(lengths), dtype=np.float64) * self._config.hop_length
        edges = (ends[1::2] / self._config.sample_rate).tolist()
        return [
            Phone(*each)
            for each in zip(phonemes, edges, edges[1:], strict=False)
            if is_sound(each[0])
        ]

    def _run(
        self,
        ids: list[int],
        noise: float,
        length_scale: float,
        length_noise: float,
        speaker: int | None = None,
    ) -> tuple[Floats, Floats]:
        """Return the sound as the model gave it, and the length of each id in frames."""
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array([noise, length_scale, length_noise], np.float32),
        }
        if self._config.num_speakers > 1:
            number = self._config.default_speaker_id if speaker is None else speaker
            inputs["sid"] = np.array([number], np.int64)
        audio, *lengths = run_session(self._session, inputs, self._path.stem)
        return audio, lengths[0] if lengths else np.zeros(0, np.float32)
