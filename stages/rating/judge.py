"""Scores text for each thing that a rating may rule out."""

import numpy as np

from stages.backend import Context, Floats, ModelSpec
from stages.chunking.sentences import split_sentences
from stages.faults import Cause, Fault
from stages.rating.encoders import Encoder, fetch
from stages.rating.head import Head, Piece, views
from stages.rating.protocol import HEADS, RateJob, encoder_for, encoders_of
from stages.runtime.hub import Progress

# The first two mean the same. No cue is in them, so only the encoder can show that.
_SENSE = ("The sun rose.", "It was sunrise.", "Taxes are due.")
_LEAST_SENSE = 0.1


def read(encoder: Encoder, texts: tuple[str, ...], progress: Progress) -> list[list[Piece]]:
    """The pieces of each text."""
    parts = [
        (index, sentence, window)
        for index, text in enumerate(texts)
        for sentence in split_sentences(text) or [text]
        for window in encoder.windows(sentence)
    ]
    found: list[list[Piece]] = [[] for _ in texts]
    states = encoder.encode([window for *_, window in parts])
    for (index, sentence, _), state in zip(parts, states, strict=True):
        found[index].append(Piece(sentence, state))
        progress("judging")
    return found


class Judge:
    def __init__(self, spec: ModelSpec, context: Context) -> None:
        self._progress = context.progress
        self.encoders = {name: Encoder(name, context.progress) for name in encoders_of(spec)}
        self._heads = {name: Head.load(HEADS[name]) for name in self.encoders}
        for name in self.encoders:
            pieces = read(self.encoders[name], _SENSE, context.progress)
            first, alike, unlike = self._heads[name].features([each[0] for each in pieces])
            if not first @ (alike - unlike) > _LEAST_SENSE:
                raise Fault(
                    "load_failed",
                    f"{name} cannot tell what a sentence means. "
                    "Delete it from the cache, and run `storycast fetch`",
                    Cause.UNAVAILABLE,
                )

    @staticmethod
    def fetch(spec: ModelSpec, progress: Progress) -> None:
        for name in encoders_of(spec):
            fetch(name, progress)

    def score(self, job: RateJob) -> Floats:
        name = encoder_for(job.language)
        head, pieces = self._heads[name], read(self.encoders[name], job.texts, self._progress)
        seen = map(views, pieces, [[], *pieces])
        return np.stack([head.scores(head.features(each)) for each in seen])

    def canary(self) -> Floats:
        """Sums over every weight in memory, which costs much less than reading a sentence."""
        arrays = [each for encoder in self.encoders.values() for each in encoder.weights.values()]
        arrays += [head.weights for head in self._heads.values()]
        return np.hstack([each @ np.ones(each.shape[-1], np.float32) for each in arrays])
