"""A guesser changes how soon the words come, and never which they are."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from rigs.tiny_text import DRILLS, SMALL_MODEL, TUNABLE_SPREAD, build, checked, job, tell, tuned
from stages.backend import Verdict
from stages.faults import Fault
from stages.runtime.canary import check_canary
from stages.text.auto import LARGE
from stages.text.local import guesser
from stages.text.local.sampler import Sampler
from stages.text.protocol import Exchange, Sampling, TextSpec
from tests.text.test_banned import Puppet, turn


@pytest.fixture
def model(tiny):
    return tiny(spread=TUNABLE_SPREAD)


def passes_of(backend, monkeypatch):
    """A list that grows by the number of tokens in each of the writer's checks."""
    engine, sizes = backend._clone.engine, []
    check = engine.check
    monkeypatch.setattr(engine, "check", lambda t, cache: sizes.append(len(t)) or check(t, cache))
    return sizes


class Checking(Puppet):
    def check(self, tokens, cache):
        rows = []
        for token in tokens:
            logits, cache = self.forward([token], cache)
            rows.append(logits)
        return np.array(rows), cache


@pytest.fixture
def pair(monkeypatch):
    """A writer and a guesser that each say the first of their texts that is open to them."""

    def make(writes, guesses):
        writer, other = Checking(True, "", writes), guesses and Checking(True, "", guesses)
        monkeypatch.setattr("stages.text.local.backend.find_files", lambda *_: None)
        monkeypatch.setattr("stages.text.local.backend.load_best", lambda *_: writer)
        monkeypatch.setattr("stages.text.local.backend.load_guesser", lambda *_: (other, ""))
        return build("puppet", options={"sense_check": False})

    return make


WRITES = ["Her eyes widened at the door.", "Her jaw fell at the gate."]


@pytest.mark.parametrize("banned", [(), ("eyes widened",)])
@pytest.mark.parametrize(
    "guesses", [WRITES, ["Her eyes widened at the wall.", "Her jaw fell off."], ["No idea."]]
)
def test_the_reply_and_its_cache_are_the_writers_whatever_is_guessed(pair, guesses, banned):
    backend = pair(WRITES, guesses)
    assert tell(backend, turn(*banned)) == WRITES[len(banned)]
    for clone in (backend._clone, backend._guesser_clone):
        kept = clone.slots.held["main"][-1]
        assert kept.tokens == kept.cache.tokens


@pytest.mark.parametrize("seed", range(4))
def test_a_sampled_reply_is_the_same_with_and_without_a_guesser(pair, seed):
    asked = job(tokens=60, sampling=Sampling(temperature=0.1, repetition_penalty=1.2), seed=seed)
    assert tell(pair(["x"], ["x"]), asked) == tell(pair(["x"], None), asked)


def test_good_guesses_save_passes_of_a_real_model(model, monkeypatch):
    backend = tuned(model, guesser=str(model))
    assert "guesses ahead" in backend.runtime.detail
    sizes, first = passes_of(backend, monkeypatch), job(tokens=40)
    reply = tell(backend, first)
    assert len(reply) == 40 and len(sizes) < 32 and max(sizes) > 1
    later = replace(first, history=(Exchange(first.request, reply),))
    assert len(tell(backend, later)) == 40


def test_a_check_gives_the_logits_of_single_steps(model):
    engine, tokens = tuned(model)._clone.engine, list(range(40, 46))
    start = state = engine.forward(list(range(60, 90)), None)[1]
    singly = []
    for token in tokens:
        logits, state = engine.forward([token], state)
        singly.append(logits)
    rows, after = engine.check(tokens, start)
    assert np.std(rows - singly) < 0.05 * np.std(singly)
    again, _ = engine.forward(tokens[3:4], after.fork(forget=3))
    assert np.std(again - singly[3]) < 0.05 * np.std(singly)


def test_a_batch_shares_its_passes_and_guesses_nothing(model, monkeypatch):
    backend = tuned(model, guesser=str(model))
    sizes = passes_of(backend, monkeypatch)
    replies = [backend.generate(job(slot, request=slot, tokens=20)) for slot in "ab"]
    for _ in range(10):
        for reply in replies:
            next(reply)
    assert not sizes
    replies[0].close()
    assert "".join(replies[1]) and sizes


@pytest.mark.parametrize("drill", DRILLS)
def test_drills_are_caught_and_cured_beside_a_guesser(model, drill):
    backend = tuned(model, guesser=str(model))
    recorded, before = backend.canary(), tell(backend, job())
    tell(backend, job("other", "Sing."))
    backend.damage(drill)
    with pytest.raises(Fault, match=DRILLS[drill]):
        checked(backend).run(job())
        check_canary(backend.canary(), recorded)
    backend.reload()
    assert tell(backend, job()) == before
    assert backend._guesser_clone


def test_a_guesser_that_cannot_serve_is_left_out_with_the_reason(model, tmp_path):
    backend = tuned(model, guesser=SMALL_MODEL)
    assert "another tokenizer" in backend.runtime.detail
    assert tell(backend, job())
    assert tell(tuned(model, guesser=str(tmp_path / "missing")), job())


@pytest.mark.parametrize(("cost", "used"), [(1.2, True), (2.5, False)])
def test_auto_guesses_only_where_checking_is_cheap(model, monkeypatch, cost, used):
    tuned(model)
    monkeypatch.setitem(guesser._KNOWN, LARGE, str(model))
    spec = TextSpec(backend="transformers", model=LARGE, device="cpu")
    verdict = Verdict("int8", "", {"checking_cost": cost})
    assert bool(guesser.ready_guesser(spec, verdict)) == used


def test_the_race_picks_each_token_as_often_as_its_odds_say():
    odds, sampling = [0.5, 0.3, 0.15, 0.05], Sampling(1, top_k=0, top_p=1, min_p=0)
    logits = np.log(np.array(odds, np.float32))
    picks = Counter(Sampler(sampling, seed, [], bool).pick(logits) for seed in range(4000))
    assert [picks[token] / 4000 for token in range(4)] == pytest.approx(odds, abs=0.025)
