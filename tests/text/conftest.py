from functools import cache

import pytest


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a tiny model."""
    from tests.text.tiny import save_tiny

    @cache
    def folder(architecture="llama", **settings):
        return save_tiny(tmp_path_factory.mktemp(architecture), architecture, **settings)

    return folder
