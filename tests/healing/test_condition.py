"""A model's condition, as other threads see it."""

import asyncio

from daemon.healing.condition import Condition


async def test_a_trial_is_seen_from_the_thread_that_makes_a_teller():
    condition = Condition()
    condition.begin_trial()
    assert await asyncio.to_thread(lambda: condition.on_trial)
