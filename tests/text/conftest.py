from functools import cache

import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny model."""
    from rigs.tiny_text import save_tiny

    @cache
    def folder(architecture="llama", **settings):
        return save_tiny(tmp_path_factory.mktemp(architecture), architecture, **settings)

    return folder


@pytest.fixture(scope="session")
def conversions(tmp_path_factory):
    return tmp_path_factory.mktemp("tuned")


@pytest.fixture(autouse=True)
def _tuning(conversions, monkeypatch):
    monkeypatch.setattr("stages.runtime.tuning.cache_folder", lambda: conversions)
    # No test may rest on a timing.
    monkeypatch.setattr("stages.text.local.tuned.trial._LEAST_SPEEDUP", 0)
