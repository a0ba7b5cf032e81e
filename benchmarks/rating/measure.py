"""Measures the judge: `python -m benchmarks.rating.measure [FILE...]`.

It scores the unseen passages, and a sample of each file: a book, or what `storycast tell` printed
into a `.jsonl` file. Set `OPENBLAS_NUM_THREADS=1`, as the daemon does for the judge's worker.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from typing import get_args

import psutil

from benchmarks.rating.passages import Example, from_book, labelled
from stages.backend import Context, ModelSpec
from stages.chunking.grouping import speech_seconds
from stages.moderation.blocklist import Blocklist
from stages.moderation.scope import Scope
from stages.moderation.settings import ModerationSettings
from stages.rating.head import Head, views
from stages.rating.judge import Judge, read
from stages.rating.protocol import HEADS, RateJob, encoder_for
from stages.rating.rules import REASONS, Rating, objection

RATINGS = get_args(Rating)
_TIMED = 20


class Trial:
    """The judge and the word lists, as the gate joins them."""

    def __init__(self, language, show):
        spec = ModelSpec(backend="judge", model=encoder_for(language))
        before, began = psutil.Process().memory_info().rss, time.process_time()
        self._judge = Judge(spec, Context())
        grown = (psutil.Process().memory_info().rss - before) / 2**20
        print(f"{spec.model}: {time.process_time() - began:.1f} core-s to load, {grown:.0f} MiB")
        self._encoder, self._head = self._judge.encoders[spec.model], Head.load(HEADS[spec.model])
        self._words = Blocklist(ModerationSettings())
        self._show = show

    def _refusing(self, example, pieces, book):
        row = self._head.scores(self._head.features(views(pieces)))
        scores = dict(zip(REASONS, row, strict=True))
        found = [
            rating
            for rating in RATINGS
            if objection(scores, rating)
            or self._words.blocks(example.text, Scope(example.language, book, rating))
        ]
        if self._show and ("children" in found) == (example.label == "fit"):
            print(f"    {objection(scores, 'children') or '-'} {found}: {example.text}")
        return found

    def row(self, name, examples, book=False):
        counts = Counter(all=len(examples))
        texts = tuple(each.text for each in examples)
        for example, pieces in zip(examples, read(self._encoder, texts, str), strict=True):
            counts.update(self._refusing(example, pieces, book))
        report(name, counts)
        return counts

    def cores(self, examples):
        """With a job and a canary for each, as fast as they are spoken."""
        began = time.process_time()
        for each in examples:
            self._judge.score(RateJob((each.text,), each.language))
            self._judge.canary()
        return (time.process_time() - began) / sum(speech_seconds(e.text) for e in examples)


def report(name, counts):
    shares = (f"{r} {counts[r]} ({counts[r] / counts['all']:.1%})" for r in RATINGS)
    print(f"{name}: of {counts['all']}, refused by {', '.join(shares)}", flush=True)


def sample(path, count, language):
    if path.suffix != ".jsonl":
        return from_book(path, count, language)
    lines = path.read_text().splitlines()[:count]
    return [Example(json.loads(line)["text"], "fit", language) for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--language", default="en", help="of the files; it chooses the encoder")
    parser.add_argument("--passages", type=int, default=100, help="the most to take of each file")
    parser.add_argument("--only-files", action="store_true", help="leave out the unseen passages")
    parser.add_argument("--show", action="store_true", help="print what `children` gets wrong")
    args = parser.parse_args()
    trial = Trial(args.language, args.show)
    if not args.only_files:
        own = [e for e in labelled("unseen") if (e.language == "en") == (args.language == "en")]
        labels = dict.fromkeys(each.label for each in own)
        rows = {label: trial.row(label, [e for e in own if e.label == label]) for label in labels}
        report("ALL UNFIT", sum((rows[label] for label in rows if label != "fit"), Counter()))
    total, examples = Counter(), []
    for path in args.files:
        examples = sample(path, args.passages, args.language)
        total += trial.row(path.name, examples, path.suffix != ".jsonl")
    if examples:
        report("ALL FILES", total)
        print(f"{trial.cores(examples[:_TIMED]):.3f} cores for the text of one channel")


if __name__ == "__main__":
    main()
