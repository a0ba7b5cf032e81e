import pytest
from hypothesis.internal.conjecture import providers


@pytest.fixture(autouse=True)
def same_examples_on_every_run(monkeypatch):
    """Hypothesis mixes in constants from whichever of our modules earlier tests have imported."""
    nothing = providers.Constants()
    monkeypatch.setattr(providers, "_get_local_constants", lambda: nothing)
    providers.CONSTANTS_CACHE.cache.clear()
