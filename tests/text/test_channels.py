from dataclasses import replace

import pytest
import torch

from stages.faults import Fault
from stages.text.local.plain.cache import tensors
from stages.text.protocol import Exchange
from tests.text import endurance
from tests.text.tiny import ARCHITECTURES, build, job, tell, watch


def after(turn, reply):
    return replace(turn, history=(*turn.history, Exchange(turn.request, reply)))


def uncached(backend, turn):
    """The greedy reply with no cache at all: the whole text is read for every token."""
    tokens = list(backend._prompter.encode(turn))
    for _ in range(turn.max_tokens):
        with torch.no_grad():
            logits = backend._template.model(torch.tensor([tokens]), use_cache=False).logits
        tokens.append(int(logits[0, -1].argmax()))
    return backend._tokenizer.decode(tokens[-turn.max_tokens :]).rstrip()


STORIES = [job(f"c{n}", f"Tell {'ab'[n % 2]}", f"{n * 1237} {n}", tokens=5) for n in range(8)]


@pytest.mark.parametrize("chunk", [1, 2, 512])
@pytest.mark.parametrize("architecture", ["llama", "mamba", "lfm2"])
def test_eight_stories_through_five_slots_match_each_alone(tiny, architecture, chunk):
    alone = build(tiny(architecture), prefill_chunk=512, cache_tokens=0)
    expected = []
    for turn in STORIES:
        alone.reclone()
        turns = []
        for _ in range(3):
            turns.append((turn, tell(alone, turn)))
            turn = after(*turns[-1])
        expected.append(turns)
    assert len({tuple(reply for _, reply in turns) for turns in expected}) == 8

    shared = build(tiny(architecture), prefill_chunk=chunk, cache_slots=5)
    # Stories 3 to 7 find their slots warm in the second round; the others were evicted.
    for round_, order in enumerate([range(8), reversed(range(8)), range(8)]):
        for story in order:
            if (round_, story) == (2, 5):
                shared = build(tiny(architecture), prefill_chunk=chunk, cache_slots=5)
            turn, reply = expected[story][round_]
            assert tell(shared, turn) == reply
            assert len(shared._clone.slots.held) <= 5


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_caches_never_change_a_reply(tiny, architecture):
    backend = build(tiny(architecture), prefill_chunk=7)
    first = job(system="Tell of the sea and the fox.")
    second = after(first, tell(backend, first))
    edited = after(second, "Another reply was kept.")
    for turn in (first, first, second, edited, replace(edited, slot="other", request="Stop.")):
        assert tell(backend, turn) == uncached(backend, turn)


@pytest.mark.parametrize(
    ("architecture", "crops", "chunks"),
    [
        ("llama", True, True),
        ("mistral", False, True),
        ("lfm2", False, True),
        ("mamba", False, False),
        ("jamba", False, False),
    ],
)
def test_each_architecture_gets_the_quickest_safe_handling(tiny, architecture, crops, chunks):
    clone = build(tiny(architecture))._clone
    assert (clone.can_crop, clone.engine.resumes_in_chunks) == (crops, chunks)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_switching_reads_only_new_tokens_and_a_common_prefix_once(tiny, architecture):
    backend = build(tiny(architecture))
    passes = watch(backend)
    system = "A long system prompt that both channels share. " * 3
    turns = [job("a", system, "Foxes."), job("b", system, "Robots.")]
    for _ in range(3):
        turns = [after(turn, tell(backend, turn)) for turn in turns]
    read = backend._tokenizer.decode([token for tokens in passes for token in tokens])
    assert read.count(system) == 1
    assert read.count("Foxes.") == read.count("Robots.") == 3


@pytest.mark.parametrize("architecture", ["llama", "mamba"])
def test_an_edited_reply_costs_only_the_last_exchange(tiny, architecture):
    backend = build(tiny(architecture))
    turn = job(history=(Exchange("First.", "Long ago."),))
    tell(backend, turn)
    passes = watch(backend)
    tell(backend, after(turn, "Edited."))
    read = backend._tokenizer.decode([token for tokens in passes for token in tokens])
    assert "Edited." in read
    assert "Long ago." not in read


def test_resuming_copies_no_keys_or_values(tiny):
    backend = build(tiny())
    tell(backend, job())
    [snapshot] = backend._clone.slots.snapshots()
    resumed = snapshot.resume(len(snapshot.tokens) - 3)
    assert [t.data_ptr() for t in tensors(resumed)] == [
        t.data_ptr() for t in tensors(snapshot.cache)
    ]


def test_the_idlest_is_evicted_past_the_token_budget(tiny):
    backend = build(tiny(), cache_tokens=130)
    replies = [tell(backend, job(slot, slot * 5)) for slot in "abac"]
    assert list(backend._clone.slots.held) == ["a", "c"]
    tell(backend, job("large", "x" * 200))
    tell(backend, job(""))
    assert list(backend._clone.slots.held) == ["a", "c"]
    assert tell(backend, job("b", "bbbbb")) == replies[1]


@pytest.mark.parametrize("architecture", ["llama", "mamba", "lfm2"])
def test_a_failed_or_closed_call_leaves_every_cache_valid(tiny, architecture):
    backend = build(tiny(architecture), prefill_chunk=8)
    turns = [after(turn, tell(backend, turn)) for turn in (job("a", "One."), job("b", "Two."))]
    expected = [uncached(backend, turn) for turn in turns]
    for fail_at in (1, 2, 5):
        calls = iter(range(1, 1000))

        def fail(*_, calls=calls, fail_at=fail_at):
            if next(calls) == fail_at:
                raise RuntimeError("CUDA error: device-side assert triggered")

        # By the time of the head, every layer has written to the cache.
        hook = backend._clone.engine.model.lm_head.register_forward_hook(fail)
        with pytest.raises(Fault):
            tell(backend, turns[0])
        hook.remove()
    pieces = backend.generate(turns[0])
    next(pieces), next(pieces)
    pieces.close()
    backend.canary()
    assert [tell(backend, turn) for turn in turns] == expected


def test_ten_windows_with_a_rebuild_keep_premise_and_recent_text(tiny):
    backend = build(tiny(), context_tokens=512)
    fresh = build(tiny(), context_tokens=512, cache_tokens=0)
    turn = job(system="The premise.", tokens=4)
    for number in range(130):
        if number == 60:
            backend.reclone()
        reply = tell(backend, turn)
        [snapshot] = backend._clone.slots.snapshots()
        held = backend._tokenizer.decode(snapshot.tokens)
        assert len(snapshot.tokens) <= 512
        assert "The premise." in held
        assert all(exchange.reply in held for exchange in turn.history[-2:])
        if number % 5 == 0:
            assert reply == tell(fresh, turn)
        turn = after(turn, f"{reply} at step {number}.")
    assert len(backend._prompter.encode(turn)) > 10 * 512


def test_two_thousand_generations_do_bounded_work(tiny):
    backend = build(tiny(layers=1), **endurance.SETTINGS)
    passes, work, refused = watch(backend), [], []
    for number, reply in enumerate(endurance.generations(backend, 2000)):
        work.append(sum(map(len, passes)))
        passes.clear()
        if reply is None:
            refused.append(number)
        assert backend._clone.slots.tokens <= 900
        assert len(backend._clone.slots.held) <= 5
    assert refused == list(range(99, 2000, 100))
    assert not any(work[number] for number in refused)
    assert max(work) <= 256
    assert sum(work[-500:]) < 1.2 * sum(work[100:600])
