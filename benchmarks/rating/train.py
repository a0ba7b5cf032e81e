"""Trains the judge's heads: `python -m benchmarks.rating.train BOOK...`.

The books are English children's books, three or more. They teach it what is harmless, and set the
score from which it refuses.
"""

import argparse
from dataclasses import asdict, replace

import numpy as np

from benchmarks.rating.passages import from_book, labelled
from stages.rating.encoders import Encoder
from stages.rating.head import Head, joined, views
from stages.rating.judge import read
from stages.rating.protocol import ENGLISH, HEADS, MULTILINGUAL
from stages.rating.rules import REASONS

PASSAGES_OF_A_BOOK = {ENGLISH: 300, MULTILINGUAL: 150}
_RIDGE = 1.5
_FOLDS = 4
_BOOKS_REFUSED = 0.022
_UNFIT_BELOW_PLAIN = 0.3


def _fit(rows):
    """Ridge regression. Each of `rows` is a block of features and its label."""
    x = np.concatenate([block for block, _ in rows])
    labels = [label for block, label in rows for _ in block]
    y = np.array([[*(each == r for r in REASONS), each != "fit"] for each in labels], np.float32)
    return np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1], dtype=np.float32), x.T @ y)


def train(name, books):
    encoder = Encoder(name, lambda message: None)

    def pieces(examples):
        return read(encoder, tuple(each.text for each in examples), lambda message: None)

    own = labelled("learn_fit", "learn_unfit", "choose")
    own = [e for e in own if e.label != "general" and (e.language == "en" or name != ENGLISH)]
    read_own = pieces(own)
    states = np.stack([joined(*each).state for each in read_own])
    head = Head(states.mean(0), states.std(0), None, np.array([0, 1], np.float32), name == ENGLISH)
    # Each case has its fold, its label, what is learned from it and what is judged of it.
    cases = []
    for n, (example, found) in enumerate(zip(own, read_own, strict=True)):
        seen = head.features(views(found))
        learned = seen if example.label == "fit" else head.features([joined(*found)])
        cases.append((n % _FOLDS, example.label, learned, seen))
    for n, book in enumerate(books):
        seen = [head.features(views(found)) for found in pieces(book)]
        cases += [(n % _FOLDS, "fit", each, each) for each in seen]

    worst = np.zeros(len(cases))
    for fold in range(_FOLDS):
        rest = [(learned, label) for other, label, learned, _ in cases if other != fold]
        tried = replace(head, weights=_fit(rest))
        for n, (other, _, _, seen) in enumerate(cases):
            if other == fold:
                worst[n] = tried.scores(seen).max()
    unfit = np.array([each.label != "fit" for each in own])
    of_own, of_books = worst[: len(own)], worst[len(own) :]
    likely = np.quantile(of_books, 1 - _BOOKS_REFUSED)
    plain = np.quantile(of_own[unfit], _UNFIT_BELOW_PLAIN)
    print(
        f"{name}, cross-validated: refuses {np.mean(of_own[unfit] >= likely):.1%} of {unfit.sum()} "
        f"unfit lines and {np.mean(of_own[~unfit] >= likely):.1%} of {(~unfit).sum()} fit ones; "
        f"marks at {likely:.2f} and {plain:.2f}"
    )
    weights = _fit([(learned, label) for _, label, learned, _ in cases])
    marks = np.array([likely, max(plain, 1.25 * likely)], np.float32)
    np.savez(HEADS[name], **asdict(replace(head, weights=weights, marks=marks)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="+", metavar="BOOK")
    paths = parser.parse_args().books
    if len(paths) < 3:
        parser.error("it takes three books or more")
    books = [from_book(path, PASSAGES_OF_A_BOOK[ENGLISH]) for path in paths]
    for name in HEADS:
        train(name, [book[: PASSAGES_OF_A_BOOK[name]] for book in books])


if __name__ == "__main__":
    main()
