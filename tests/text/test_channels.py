from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from rigs import text_endurance
from rigs.tiny_text import ARCHITECTURES, TUNABLE_SPREAD, build, checked, job, tell, tuned, watch
from stages.faults import Cause, Fault
from stages.text.local.plain.cache import tensors
from stages.text.local.tuned.pages import Pages
from stages.text.protocol import Exchange, Sampling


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


@pytest.fixture
def tunable(tiny):
    return tiny(spread=TUNABLE_SPREAD)


def varied(number):
    """Prompts and replies of different lengths, so that a batch is ragged and thins out."""
    fields = {"sampling": Sampling(temperature=1.5), "seed": number, "opening": "So"}
    system = f"Tell {'ab'[number % 2]}" + " and on" * (number * 5 % 8)
    return job(f"c{number}", system, str(number * 1237), tokens=6 + number * 3 % 7, **fields)


# Rounding follows where a prompt is cut into chunks, and that follows what is cached. These two
# settings keep it the same, so the texts must match to the letter.
@pytest.mark.parametrize("settings", [{"prefill_chunk": 1}, {"cache_tokens": 0}])
def test_eight_stories_in_changing_batches_match_each_alone(tunable, settings):
    alone, expected = tuned(tunable, **settings), []
    for turn in map(varied, range(8)):
        alone.reclone()
        expected.append([])
        for _ in range(3):
            expected[-1].append((turn, checked(alone).run(turn)))
            turn = after(*expected[-1][-1])
    assert len({reply for turns in expected for _, reply in turns}) == 24

    shared = tuned(tunable, cache_slots=5, **settings)
    rounds = [[(0, 1, 2, 3), (4, 5, 6, 7)], [(7, 0, 5), (2,), (6, 1, 3, 4)], [(3, 6), range(8)]]
    for round_, batches in enumerate(rounds):
        for batch in batches:
            turns, replies = zip(*(expected[story][round_] for story in batch), strict=True)
            assert checked(shared).run_batch(turns) == list(replies)
            shared.canary()


@pytest.mark.parametrize("threads", [1, 3])
def test_batch_mates_do_not_change_one_bit_of_the_logits(tunable, threads):
    engine = tuned(tunable, threads)._clone.engine
    tokens = np.random.default_rng(0).integers(0, 256, (4, 900)).tolist()
    lengths = (1, 40, 300, 900)
    caches = [engine.forward(row[:n], None)[1] for row, n in zip(tokens, lengths, strict=True)]
    alone = []
    for row, cache in zip(tokens, caches, strict=True):
        alone.append([])
        for token in row[:4]:
            logits, cache = engine.forward([token], cache)
            alone[-1].append(logits)
    for step, batch in enumerate([(0, 1, 2, 3), (3, 1, 0, 2), (2, 0, 3), (3, 2)]):
        results = engine.step([tokens[n][step] for n in batch], [caches[n] for n in batch])
        for text, result in zip(batch, results, strict=True):
            logits, caches[text] = result
            assert np.array_equal(logits, alone[text][step])


def steps_of(backend):
    """A list that grows by the size of each batch that the present clone decodes."""
    engine, sizes = backend._clone.engine, []
    step = engine.step
    engine.step = lambda tokens, caches: sizes.append(len(tokens)) or step(tokens, caches)
    return sizes


@pytest.mark.parametrize(("batch", "sizes"), [(4, [4, 4, 3, 2, 1]), (1, [1] * 14)])
def test_a_batch_shares_each_pass_until_its_replies_end(tunable, batch, sizes):
    backend = tuned(tunable, batch=batch)
    found = steps_of(backend)
    checked(backend).run_batch([job(str(n), tokens=n, opening="So") for n in (5, 3, 6, 4)])
    assert found == sizes


def test_a_job_that_fails_in_a_batch_fails_alone(tunable):
    backend = tuned(tunable, prefill_chunk=1)
    healthy = [replace(varied(n), min_tokens=40, max_tokens=40) for n in (1, 2)]
    expected = [checked(backend).run(turn) for turn in healthy]
    looping = job("loops", tokens=60, opening="The door. " * 6)
    first, oversize, loop, last = checked(backend).run_batch(
        [healthy[0], job("large", request="x" * 5000), looping, healthy[1]]
    )
    assert [first, last] == expected
    assert (oversize.name, oversize.rejected) == ("prompt_too_long", None)
    assert loop.name == "repetition"
    assert loop.rejected.content.startswith(b"The door. The door.")


def test_a_reply_that_is_closed_midway_leaves_the_batch(tunable):
    backend = tuned(tunable, prefill_chunk=1)
    expected = tell(backend, job("b", "Two.", tokens=6))
    sizes = steps_of(backend)
    closed, kept = backend.generate(job("a")), backend.generate(job("b", "Two.", tokens=6))
    pieces = [(next(closed), next(kept))[1] for _ in range(3)]
    closed.close()
    assert "".join([*pieces, *kept]) == expected
    assert sizes == [2, 1, 1, 1, 1]


def test_running_out_of_memory_fails_the_whole_batch(tunable):
    def fail(*_):
        raise MemoryError

    backend = tuned(tunable)
    backend._clone.engine.step = fail
    with pytest.raises(Fault) as caught:
        checked(backend).run_batch([varied(1), varied(2)])
    assert caught.value.cause is Cause.PROCESS


@given(st.lists(st.integers(-60, 40).filter(bool), max_size=12))
def test_pages_hold_what_was_added_and_not_forgotten(changes):
    pages, held, history = Pages(), [], []
    for number, change in enumerate(changes):
        if change > 0:
            added = [number * 100 + n for n in range(change)]
            pages = pages.extended(np.array(added, np.uint16).reshape(1, 1, -1, 1))
            held = held + added
        else:
            forget = min(-change, len(held))
            pages, held = pages.fork(forget), held[: len(held) - forget]
        history.append((pages, held))
    for pages, held in history:
        assert [value for page in pages.pages for value in page.flat] == held
        assert pages.length == len(held)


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
    backend = build(tiny(layers=1), **text_endurance.SETTINGS)
    passes, work, refused = watch(backend), [], []
    for number, reply in enumerate(text_endurance.generations(backend, 2000)):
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
