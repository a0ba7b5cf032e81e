"""Every test run gets a network namespace of its own, and seeded property tests."""

import os

from hypothesis import settings

from rigs.network import leave_the_network

os.environ.setdefault("OMP_NUM_THREADS", "1")
leave_the_network()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
