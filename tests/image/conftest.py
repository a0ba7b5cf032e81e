import pytest


@pytest.fixture(autouse=True)
def tuned_cache(tmp_path_factory, monkeypatch):
    """These tests use no model from the hub, whose cache would move too."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
