"""Speaks 100 hard sentences, transcribes them with Whisper, and gives the word error rate.

    python -m benchmarks.speech_errors --released CHECKOUT [--kokoro MODEL]

Whisper may write no digit or currency sign, since `1742` would hide how the number was said.
"""

import argparse
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import yaml

ROOT = Path(__file__).parents[1]
_BOTH = re.compile(r"\[(.*?)\|(.*?)\]")
# Whisper hears 30 s at a time, whatever it is given.
_TOGETHER = 5
# Spellings of Whisper's that sound the same as the reading's.
_SAME = {
    "mr": "mister",
    "mrs": "missus",
    "ms": "miz",
    "dr": "doctor",
    "st": "saint",
    "jr": "junior",
    "lt": "lieutenant",
    "sgt": "sergeant",
    "mt": "mount",
    "vs": "versus",
    "etc": "et cetera",
    "pm": "p m",
    "bc": "b c",
    "fbi": "f b i",
    "bbc": "b b c",
    "o": "oh",
    "grey": "gray",
    "kilometres": "kilometers",
    "favourite": "favorite",
}


def clips():
    """The kind, the written sentences and their reading."""
    kinds = yaml.safe_load(Path(__file__).with_name("speech_sentences.yaml").read_text())
    for kind, sentences in kinds.items():
        for at in range(0, len(sentences), _TOGETHER):
            some = sentences[at : at + _TOGETHER]
            yield kind, [_BOTH.sub(r"\1", each) for each in some], _BOTH.sub(r"\2", " ".join(some))


def speak(backend, model, folder):
    """Runs on whichever checkout is on the path, so it uses only what every release has."""
    from stages.backend import Context
    from stages.chunking import grouping
    from stages.chunking.sentences import split_sentences
    from stages.speech.backends import BACKENDS
    from stages.speech.checked import Checked
    from stages.speech.protocol import SpeechJob, SpeechSpec
    from stages.story.persona import Persona
    from stages.story.voices import lines_for

    spec = SpeechSpec(backend=backend, model=model or None)
    checked = Checked(pkgutil.resolve_name(BACKENDS[backend])(spec, Context()), spec, Context())
    join = getattr(grouping, "join_for_speech", grouping.join_sentences)
    began, samples = time.process_time(), 0
    for number, (_, sentences, _) in enumerate(clips()):
        jobs = (SpeechJob(lines_for(join(split_sentences(each)), Persona())) for each in sentences)
        pcm = b"".join(checked.run(job).pcm for job in jobs)
        Path(folder, f"{number}.pcm").write_bytes(pcm)
        samples += len(pcm) // 2
    print(json.dumps((time.process_time() - began) / (samples / 48_000)))


def words_of(text):
    found = re.findall(r"[a-z]+(?:'[a-z]+)?", text.lower().replace("’", "'"))
    return " ".join(_SAME.get(word, word) for word in found)


class Listener:
    def __init__(self, name):
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor

        torch.set_num_threads(1)
        self.processor = WhisperProcessor.from_pretrained(name)
        self.model = WhisperForConditionalGeneration.from_pretrained(name).eval()
        tokenizer = self.processor.tokenizer
        figures = (
            token
            for token in range(tokenizer.eos_token_id)
            if re.search(r"[\d$£€%¢°½#&]", tokenizer.decode([token]))
        )
        self.banned = sorted({*figures, *self.model.generation_config.suppress_tokens})

    def hear(self, pcm):
        sound = np.frombuffer(pcm, "<i2") / 32768
        size = len(sound) // 3
        sound = np.fft.irfft(np.fft.rfft(sound)[: size // 2 + 1], size) / 3
        if size > 30 * 16_000:
            raise SystemExit("a clip is longer than Whisper's 30 s")
        features = self.processor(sound, sampling_rate=16_000, return_tensors="pt").input_features
        tokens = self.model.generate(
            features, language="en", suppress_tokens=self.banned, max_new_tokens=120
        )
        return self.processor.decode(tokens[0], skip_special_tokens=True)


def measure(name, checkout, backend, model, listener, verbose):
    import jiwer

    errors, words = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", __file__, "--speak", backend, model, folder]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        cores = json.loads(subprocess.check_output(command, env=environment, timeout=3600))
        for number, (kind, _, reading) in enumerate(clips()):
            heard = listener.hear(Path(folder, f"{number}.pcm").read_bytes())
            found = jiwer.process_words(words_of(reading), words_of(heard))
            errors[kind] += found.substitutions + found.deletions + found.insertions
            words[kind] += len(words_of(reading).split())
            if verbose:
                print(f"  {heard}", flush=True)
    by_kind = ", ".join(f"{kind} {errors[kind] / words[kind]:.0%}" for kind in words)
    print(
        f"{name}: {errors.total() / words.total():.1%} ({errors.total()} of {words.total()} words),"
        f" {cores:.3f} cores\n  {by_kind}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, help="a checkout of an earlier release")
    parser.add_argument("--kokoro", metavar="MODEL", help="a hub name or a folder")
    parser.add_argument("--whisper", default="openai/whisper-base")
    parser.add_argument("--verbose", action="store_true", help="print what Whisper heard")
    parser.add_argument("--speak", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.speak:
        speak(*args.speak)
        return
    paths = [("Piper", ROOT, "piper", "")]
    if args.released:
        paths.insert(0, ("Piper, released", args.released.resolve(), "piper", ""))
    if args.kokoro:
        paths.append(("Kokoro", ROOT, "kokoro", args.kokoro))
    listener = Listener(args.whisper)
    for path in paths:
        measure(*path, listener, args.verbose)


if __name__ == "__main__":
    main()
