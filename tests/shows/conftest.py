import logging

import pytest


@pytest.fixture(autouse=True)
def no_failure(caplog):
    caplog.set_level(logging.ERROR, "daemon.channel")
    yield
    assert not [each for each in caplog.get_records("call") if each.exc_info]
