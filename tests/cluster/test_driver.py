"""The driver's relay, with a scripted fault in place of Ray."""

import socket
import time
from types import SimpleNamespace

import pytest

from daemon.workers.cluster.driver import _relay


class Unavailable(Exception):
    pass


def test_a_lost_request_ends_the_link_though_heartbeats_still_come():
    deadline = time.monotonic() + 60

    def give(chunk):
        raise Unavailable

    def take():
        assert time.monotonic() < deadline, "the relay goes on"
        time.sleep(0.01)
        return b""

    errors = SimpleNamespace(RayError=Unavailable, ActorUnavailableError=Unavailable)
    ray = SimpleNamespace(get=lambda result: result, exceptions=errors)
    actor = SimpleNamespace(give=SimpleNamespace(remote=give), take=SimpleNamespace(remote=take))
    ours, theirs = socket.socketpair()
    with ours, theirs, pytest.raises(ConnectionError, match="broke"):
        ours.sendall(b"a request")
        _relay(ray, actor, theirs)
