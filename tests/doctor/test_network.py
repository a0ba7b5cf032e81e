import socket

import pytest

from daemon.config.load import load_config
from daemon.config.sections.mqtt import MqttSettings
from daemon.doctor import broker
from daemon.doctor.entries import entries
from daemon.doctor.ports import check_ports
from daemon.doctor.servers import check_ray, check_server
from rigs.network import free_port
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt.test_security import keys  # noqa: F401
from tests.remote.servers import Reply, serving


def ports(*overrides, claimed=False):
    free = [f"{key}.listen=127.0.0.1:{free_port()}" for key in ("http", "mqtt")]
    findings = check_ports(load_config(None, [*free, *overrides]), claimed)
    return [each for each in findings if each.level != "ok"]


def visit(**settings):
    return broker.check_broker(MqttSettings(**settings))


def test_strangers_on_our_ports_are_named_and_get_no_token(tmp_path):
    assert not ports()
    with Mosquitto(tmp_path) as other, serving(Reply({"hello": 1})) as web:
        mqtt_listen = f"mqtt.listen=127.0.0.1:{other.port}"
        http, mqtt = ports(f"http.listen=127.0.0.1:{web.server_port}", mqtt_listen, "http.token=x")
        assert "taken by" in http.detail and "Authorization" not in web.seen[0].headers
        assert f"mosquitto (pid {other.process.pid})" in mqtt.detail and other.url in mqtt.cure
        assert not ports(mqtt_listen, "mqtt.broker=off")
    assert "state_dir" in ports(claimed=True)[0].cure


def test_addresses_and_udp_ports_that_cannot_be_had():
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        http, address, udp = ports(
            *("http.listen=192.0.2.1:80", "http.token=x", "webrtc.addresses=[192.0.2.1]"),
            f"webrtc.ports={port}-{port}",
        )
    assert "an address of this machine" in http.cure and "webrtc.addresses" in address.cure
    assert udp.level == "fail" and "0 of 1" in udp.detail


def test_the_broker_login(tmp_path):
    with Mosquitto(tmp_path, users={"mira": "hunter2"}) as server:
        assert visit(broker=server.url, username="mira", password="hunter2").level == "ok"
        wrong = visit(broker=server.url.replace("//", "//mira:hunter3@"))
    assert wrong.level == "fail" and "mqtt.password" in wrong.detail and "hunter" not in str(wrong)
    assert "Start the broker" in visit(broker=server.url).cure


def test_the_visit_publishes_nothing(tmp_path):
    with Mosquitto(tmp_path) as server, Subscriber(server.port) as seen:
        assert visit(broker=server.url).level == "ok"
        seen.publish("last", "word")
        assert "Write mqtts://" in visit(broker=server.url.replace("mqtt", "mqtts")).cure
        assert {message.topic for message in seen.messages} <= {"last"}


def test_the_broker_certificate(tmp_path, keys):  # noqa: F811
    with Mosquitto(tmp_path, f"certfile {keys}/broker.pem", f"keyfile {keys}/broker.key") as server:
        url = server.url.replace("mqtt", "mqtts")
        assert visit(broker=url, ca_file=keys / "broker.pem").level == "ok"
        assert "Set mqtt.ca_file" in visit(broker=url).cure
        assert "Write mqtts://" in visit(broker=server.url).cure


def test_a_silent_broker_meets_a_deadline(monkeypatch):
    monkeypatch.setattr(broker, "_TIMEOUT_S", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        found = visit(broker=f"mqtt://127.0.0.1:{silent.getsockname()[1]}")
    assert "does not answer" in found.detail


@pytest.mark.parametrize(
    ("reply", "level", "words"),
    [
        (Reply({"data": [{"id": "nemo:latest"}]}), "ok", "answers"),
        (Reply({"data": [{"id": "other"}]}), "warn", "lists no nemo, only: other"),
        (Reply(status=404), "warn", "/v1"),
        (Reply(status=503), "warn", "503"),
        (Reply(b"bad key hunter2", 401), "fail", "api_key"),
    ],
)
def test_model_servers(reply, level, words):
    with serving(reply) as server:
        spec = f"{{backend: openai, model: nemo, url: '{server.url}/v1/', api_key: hunter2}}"
        entry = entries(load_config(None, [f"models.text=[{spec}]"]))[0]
        found = check_server(entry)
    assert found.level == level and words in str(found) and "hunter2" not in str(found)
    assert (server.seen[0].method, server.seen[0].path) == ("GET", "/v1/models")
    assert "Start the server" in check_server(entry).cure


def check_picture_server(backend, model, listing):
    with serving(Reply(listing), Reply(listing)) as server:
        spec = f"{{backend: {backend}, model: {model}, url: '{server.url}'}}"
        found = entries(load_config(None, [f"models.image=[{spec}]"]))
        return check_server(next(each for each in found if each.kind == "image"))


def test_a_checkpoint_that_automatic1111_lacks_is_named():
    listing = [{"title": "dream.safetensors [0a1b]"}]
    assert check_picture_server("automatic1111", "dream", listing).level == "ok"
    found = check_picture_server("automatic1111", "drem", listing)
    assert found.level == "fail" and "it has dream" in found.detail and "`model`" in found.cure


def test_models_on_ray_need_its_head_and_nothing_here():
    with socket.create_server(("127.0.0.1", 0)) as head:
        address = f"127.0.0.1:{head.getsockname()[1]}"
        config = load_config(None, [f"ray={{address: '{address}', image: {{cpus: 1}}}}"])
        assert check_ray(config.ray).level == "ok"
    assert "ray start" in check_ray(config.ray).cure
    assert [each.key for each in entries(config) if not each.here] == ["models.image.0"]
