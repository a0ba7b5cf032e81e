import logging
import subprocess

import pytest

from rigs.waiting import until
from tests.mosquitto import Mosquitto
from tests.mqtt.fakes import configured, report, serving


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("broker", "client"):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1 "
            f"-keyout {name}.key -out {name}.pem"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


async def outcome(**mqtt):
    async with serving(configured(**mqtt)) as service:
        await until(lambda: service.connected or service.warning)
        return service.warning or "connected"


async def test_logins(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with Mosquitto(tmp_path, users={"mira": "p@ss/0451"}) as broker:
        address = f"127.0.0.1:{broker.port}"
        assert (
            await outcome(broker=broker.url, username="mira", password="p@ss/0451") == "connected"
        )
        assert await outcome(broker=f"mqtt://mira:p%40ss%2F0451@{address}") == "connected"
        warning = await outcome(broker=f"mqtt://mira:wrong-word@{address}")
    assert "mqtt.password" in warning
    assert not any(word in warning + caplog.text for word in ("wrong-word", "ss/0451", "2F0451"))


async def test_tls_checks_both_ends(tmp_path, keys):
    lines = [f"certfile {keys}/broker.pem", f"keyfile {keys}/broker.key"]
    lines += [f"cafile {keys}/client.pem", "require_certificate true"]
    with Mosquitto(tmp_path, *lines) as broker:
        url = f"mqtts://127.0.0.1:{broker.port}"
        ours = {"cert_file": keys / "client.pem", "key_file": keys / "client.key"}
        trust = {"ca_file": keys / "broker.pem"}
        assert await outcome(broker=url, **trust, **ours) == "connected"
        assert "verify failed" in await outcome(broker=url, **ours)
        by_name = url.replace("127.0.0.1", "localhost")
        assert "mismatch" in await outcome(broker=by_name, **trust, **ours)
        assert "No connection" in await outcome(broker=url, **trust)
        assert "No connection" in await outcome(broker=broker.url)
        assert "mqtt.ca_file" in await outcome(broker=url, ca_file=keys / "missing.pem")


async def test_a_topic_that_the_broker_forbids_is_named(tmp_path):
    (tmp_path / "acl").write_text("topic readwrite storycast/+\n")
    with Mosquitto(tmp_path, f"acl_file {tmp_path}/acl") as broker:
        async with serving(configured(broker=broker.url)) as service:
            service.publish_segment(report(1))
            await until(lambda: service.dropped == 1)
            assert "storycast/main/segment: Not authorized" in service.warning
