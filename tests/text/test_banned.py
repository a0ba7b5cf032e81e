from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import pytest

from rigs.tiny_text import build, byte_tokenizer, checked, tell
from stages.backend import Runtime
from stages.story.persona import Persona
from stages.story.prompts import banned_phrases
from stages.story.teller import Storyteller
from stages.text.banned import Banned
from stages.text.local.engine import Limits
from stages.text.local.sampler import Sampler
from stages.text.protocol import Exchange, Sampling, TextJob
from tests.text.scripted import says, serving
from tests.text.test_openai import client


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("eyes widened", "Her EYES\n widened.", True),
        ("couldn't help", "He couldn’t help it", True),
        ("Straße", "die STRASSE.", True),
        ("ßa", "ßa", True),
        ("突然", "他突然笑了", True),
        ("a.c", "abc", False),
        ("cat", "concat cats", False),
        ("вдруг", "невдруг", False),
        (" ", "a b", False),
    ],
)
def test_phrases_match_whole_words_in_any_case(phrase, text, found):
    assert bool(Banned((phrase,)).found_in(text)) == found


@dataclass(frozen=True)
class Read:
    tokens: tuple
    can_crop: bool

    def fork(self, forget=0):
        assert self.can_crop or not forget
        return replace(self, tokens=self.tokens[: len(self.tokens) - forget])

    def fingerprint(self):
        return hash(self.tokens)


class Puppet:
    """A template and its engine. It says the first of its texts that is still open to it."""

    runtime, batch_size, resumes_in_chunks = Runtime("puppet"), 4, True

    def __init__(self, can_crop, opening, texts):
        self.tokenizer = tokenizer = byte_tokenizer()
        self.limits = Limits(len(tokenizer), None, [])
        self._empty, self._start = Read((), can_crop), tokenizer.encode("<|im_start|>")[0]
        self._texts = [tokenizer.encode(f"assistant\n{opening}{text}<|im_end|>") for text in texts]

    def engine(self, sample):
        return self

    def forward(self, tokens, cache):
        read = replace(self._empty, tokens=(*(cache or self._empty).tokens, *tokens))
        said = [*takewhile(self._start.__ne__, reversed(read.tokens))][::-1]
        logits = np.random.default_rng(read.tokens).random(self.limits.vocabulary, np.float32)
        for rank, text in reversed([*enumerate(self._texts)]):
            if text[: len(said)] == said:
                logits[text[len(said)]] = 1000 - rank
        return logits, read

    def step(self, tokens, caches):
        return [self.forward([token], cache) for token, cache in zip(tokens, caches, strict=True)]


@pytest.fixture(params=[True, False], ids=["cropped", "snapshots"])
def puppet(request, monkeypatch):
    def make(*texts, opening=""):
        template = Puppet(request.param, opening, texts)
        monkeypatch.setattr("stages.text.local.backend.find_files", lambda *_: None)
        monkeypatch.setattr("stages.text.local.backend.load_best", lambda *_: template)
        return build("puppet", options={"sense_check": False})

    return make


def turn(*banned, **fields):
    return TextJob("main", "Tell.", "Go.", sampling=Sampling(0), banned=banned, **fields)


@pytest.mark.parametrize(
    ("banned", "opening", "texts", "reply"),
    [
        (["eyes widened"], "", ["Her eyes widened.", "Her eyes shut.", "Her jaw fell."], 2),
        (["eyes wide"], "", ["Her eyes widened.", "Her jaw fell."], 0),
        (["the end"], "", ["It was the end", "It was over"], 1),
        (["ran off"], "She ran", [" off.", ", fast."], 1),
        (["she ran"], "She ran", [" off.", ", fast."], 0),
        (["突然"], "", ["他突然笑了", "他笑了", "他哭了"], 2),
        (["a big dog", "big cat"], "", ["a big cat", "a big dog", "a hen"], 2),
        (["a big hat", "bad cat"], "", ["a bad cat", "a big hat", "a hen"], 2),
    ],
)
def test_the_model_goes_back_to_where_a_phrase_began(puppet, banned, opening, texts, reply):
    backend = puppet(*texts, opening=opening)
    assert tell(backend, turn(*banned, opening=opening)) == opening + texts[reply]
    kept = backend._clone.slots.held["main"][-1]
    assert kept.tokens == kept.cache.tokens
    assert backend._tokenizer.decode(kept.tokens).endswith(f"assistant\n{opening}{texts[reply]}")


def test_words_held_past_the_end_of_the_reply_are_neither_said_nor_cached(puppet):
    backend = puppet("She ran. A senator fell.")
    assert tell(backend, turn("a sense of", target_tokens=4)) == "She ran."
    kept = backend._clone.slots.held["main"][-1]
    assert kept.tokens == kept.cache.tokens
    assert backend._tokenizer.decode(kept.tokens).endswith("She ran. ")


def test_each_reply_of_a_batch_goes_back_alone(puppet):
    texts = ["Her eyes widened.", "Her jaw fell.", "She ran."]
    turns = [turn("eyes widened", "jaw fell", "her"), turn(), turn("eyes widened")]
    assert checked(puppet(*texts)).run_batch(turns) == [texts[2], texts[0], texts[1]]


def test_the_sampler_forgets_what_was_taken_back():
    sampler = Sampler(Sampling(0, repetition_penalty=2), 0, [], lambda _: True)
    logits = np.array([1.0, 0.9, 0.8], np.float32)
    assert [sampler.pick(logits), sampler.pick(logits)] == [0, 1]
    sampler.forget(1)
    assert sampler.pick(logits) == 1


def test_a_channel_bans_its_own_phrases_and_the_stock_ones_that_its_premise_lacks():
    persona = Persona(premise="Bo has a sense of smell.", banned_phrases=["Elara"])
    banned = Storyteller("main", persona).next_job().banned
    assert {"Elara", "eyes widened", "took a deep breath"} <= set(banned)
    assert "a sense of" not in banned
    assert banned_phrases(Persona(ban_stock_phrases=False)) == ()


def test_a_server_is_told_the_channels_phrases_and_the_stock_ones_that_it_has_used():
    first = TextJob("main", "Tell.", "Go on.", banned=banned_phrases(Persona()))
    later = replace(
        first, history=(Exchange("Go.", "Her eyes widened."),), banned=("Elara", *first.banned)
    )
    with serving(lambda _: says("Mira ran.")) as server, client(server.url) as writer:
        writer.run(first)
        writer.run(later)
    assert [request["messages"][-1]["content"] for request in server.requests] == [
        "Go on.",
        "Go on.\n\nDo not use these phrases: eyes widened; elara.",
    ]
