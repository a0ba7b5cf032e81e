import pytest

from tests.mosquitto import Mosquitto, Subscriber


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def seen(broker):
    with Subscriber(broker.port) as seen:
        yield seen


@pytest.fixture(autouse=True)
def quick_retries_and_no_stray_errors(monkeypatch, caplog):
    monkeypatch.setattr("daemon.mqtt.service._FIRST_RETRY_S", 0.05)
    monkeypatch.setattr("daemon.mqtt.service._LAST_RETRY_S", 0.2)
    yield
    records = caplog.get_records("call")
    assert not [r for r in records if r.levelname == "ERROR" and "scripted" not in str(r.exc_info)]
