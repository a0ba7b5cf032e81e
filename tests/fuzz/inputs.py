"""Inputs that are nearly right, which go deeper into a parser than noise does.

For a longer run: FUZZ_SCALE=30 .venv/bin/python -m pytest tests/fuzz
"""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SECRET = "hunter2zq"
AWKWARD = [
    *"\0\t\n\r\x1b\x7f\x85\xa0\u2028\ufeff\u202e٣²ßİ℀🦉 %@:/?#&=[]{}<>\\\"'$*.,;-+|~`",
    *("", "\r\n", "%00", "%ff", "%0a", "..", "0", "-1", "65536", "1e999", "nan", "null"),
    *("9" * 25, "9" * 5000, "a" * 70, "[" * 1200),
]


def fuzz(examples):
    return settings(
        max_examples=examples * int(os.environ.get("FUZZ_SCALE", 1)),
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )


def _edited(seed, edits):
    for place, length, piece in edits:
        at = place % (len(seed) + 1)
        seed = seed[:at] + piece + seed[at + length :]
    return seed


def _edits(pieces, longest):
    lengths = st.sampled_from([0, 0, 0, 1, 1, 2, 5, 12])
    places = st.sampled_from(range(longest + 1))  # Evenly, which `integers` is not.
    return st.lists(st.tuples(places, lengths, pieces), max_size=4)


def near(*seeds, words=()):
    pieces = st.sampled_from([*words, *AWKWARD]) | st.text(max_size=3)
    return st.builds(_edited, st.sampled_from(seeds), _edits(pieces, max(map(len, seeds))))


def near_bytes(*seeds, within=None):
    odd = [b"\xff", b"\xff" * 4, bytes(4), b"\xc3", b"\xed\xa0\x80", b"\xef\xbb\xbf"]
    pieces = st.sampled_from([*odd, *map(str.encode, AWKWARD)]) | st.binary(max_size=4)
    return st.builds(
        _edited, st.sampled_from(seeds), _edits(pieces, within or max(map(len, seeds)))
    )


def overwritten(*seeds):
    """Binary formats count bytes, so these edits keep the length. Headers get most of them."""
    places = st.sampled_from(range(80)) | st.integers(0, max(map(len, seeds)))
    edit = st.tuples(places, st.binary(min_size=1, max_size=4))
    edits = st.lists(edit.map(lambda each: (each[0], len(each[1]), each[1])), max_size=4)
    return st.builds(_edited, st.sampled_from(seeds), edits) | near_bytes(*seeds)


def json_values(*keys):
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(AWKWARD)
    names = st.sampled_from(keys)
    return st.recursive(
        leaves | names,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=4),
        max_leaves=12,
    )
