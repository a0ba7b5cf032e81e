"""The jobs of a long run: changing system prompts, growing histories, some far too large."""

from rigs.tiny_text import job, tell
from stages.faults import Cause, Fault
from stages.text.protocol import Exchange, Sampling

SETTINGS = {"context_tokens": 256, "cache_tokens": 900, "cache_slots": 5}


def generations(backend, count):
    """Yield each reply, or `None` for a prompt that was refused."""
    histories = {}
    for number in range(count):
        slot = f"channel{number % 4 if number % 10 else number}"
        system = f"You are teller {number % 4} in mood {number // 37}."
        if number % 100 == 99:
            system *= 10_000
        history = histories.get(slot, ())
        turn = job(slot, system, tokens=3, history=history, sampling=Sampling(), seed=number)
        try:
            reply = tell(backend, turn)
        except Fault as fault:
            if fault.cause is not Cause.INPUT:
                raise
            yield None
        else:
            histories[slot] = (*history, Exchange(turn.request, f"{reply} {number}"))[-8:]
            yield reply
