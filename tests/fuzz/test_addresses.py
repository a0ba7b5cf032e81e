"""The URLs and addresses that a config or an option can hold."""

import json
from urllib.parse import urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pydantic import ValidationError

from daemon.cli.client import _checked_url
from daemon.config.masked import mask_address
from daemon.config.sections.http import HttpSettings
from daemon.config.sections.mqtt import MqttSettings
from daemon.config.sections.ray import RaySettings
from daemon.config.sections.twitch import TwitchSettings
from daemon.mqtt.connection import broker_address
from daemon.system.errors import UsageError
from stages.backend import ModelSpec
from stages.faults import Fault
from stages.outputs.push.address import public_name
from stages.outputs.registry import check_output
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.runtime.remote import Server
from tests.fuzz.inputs import SECRET, fuzz, near
from tests.needs import require_libsrt

OUTPUTS = [
    f"rtmps://me:{SECRET}@host:443/app/{SECRET}",
    f"srt://[::1]:9000?streamid={SECRET}&passphrase={SECRET}00&latency=200000",
    f"whip+https://me:{SECRET}@host:8889/a/whip?key={SECRET}",
    "record:///tmp/a?quota_gb=2",
    "ndi://My%20story",
    "hls://",
    "python://json.tool:Class?a=1",
]


def valid(model, **values):
    try:
        return model(**values)
    except ValidationError as error:
        assert SECRET not in json.dumps([each["msg"] for each in error.errors()])
        return None


@pytest.mark.parametrize("seed", OUTPUTS)
@fuzz(60)
@given(data=st.data())
def test_outputs(seed, data):
    require_libsrt(seed)
    check_output(seed)
    url = data.draw(near(seed))
    try:
        check_output(url)
    except ValueError as error:
        assert type(error) is ValueError and SECRET not in str(error)
    else:
        if url.startswith(("rtmp", "srt")):
            assert public_name(url).isprintable()


@fuzz(100)
@given(near("p", "p" * 8), st.sampled_from(["a://me:{}@host/", "a://host/{}", "a://host?k={}"]))
def test_masking_hides_any_password_or_key(secret, form):
    assert SECRET not in mask_address(form.format(SECRET + secret + SECRET))


@fuzz(120)
@given(near(f"mqtts://me:{SECRET}@host:8883", "mqtt://[::1]"), near("127.0.0.1:1883", "[::1]:1"))
@example("mqtt://\0host", "[::1%\0]:1")
def test_brokers(broker, listen):
    for settings in (valid(MqttSettings, broker=broker), valid(MqttSettings, listen=listen)):
        if settings:
            host, port = broker_address(settings)
            assert host and host.isprintable() and 0 < port < 65536


@fuzz(100)
@given(near("127.0.0.1:8750", "[::1]:80"), near("https://a.example:8443/b", "http://[::1]"))
@example("[:1]:80", "http://[:1]")
def test_http_settings(listen, url):
    for values in ({"listen": listen}, {"public_url": url}, {"allow_origins": [url]}):
        if settings := valid(HttpSettings, token="t", **values):
            assert urlsplit(settings.base_url).hostname


@fuzz(100)
@given(near(f"turn:me:{SECRET}@host:3478?transport=tcp", "stun:host"), near("50000-50099", "::1"))
def test_webrtc_settings(server, other):
    if settings := valid(WebrtcSettings, ice_servers=[server]):
        assert "@" not in settings.servers[0].url
    if settings := valid(WebrtcSettings, ports=other):
        assert settings.port_range is None or settings.port_range[-1] < 65536
    valid(WebrtcSettings, advertise=other)


@fuzz(60)
@given(near("ircs://host:6697"), near("#Mira_1"))
def test_chat_settings(server, channel):
    if settings := valid(TwitchSettings, channel="a", server=server):
        assert urlsplit(settings.server).hostname.isprintable()
    if settings := valid(TwitchSettings, channel=channel):
        assert settings.channel.replace("_", "a").isalnum()


@fuzz(100)
@given(near(f"http://me:{SECRET}@localhost:8080/v1?key={SECRET}"))
def test_model_servers_and_the_url_option(url):
    try:
        Server(ModelSpec(backend="openai", url=url)).close()
    except Fault as fault:
        assert SECRET not in fault.detail
    try:
        assert urlsplit(_checked_url(url.replace(f"me:{SECRET}@", ""))).hostname
    except UsageError as error:
        assert SECRET not in str(error)


@fuzz(40)
@given(near("head-1:6379", "[::1]:6379"))
def test_ray_addresses(address):
    if valid(RaySettings, address=address, text={}):
        assert address.isprintable() and 0 < int(address.rpartition(":")[2]) < 65536
