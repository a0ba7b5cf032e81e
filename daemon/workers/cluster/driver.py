"""`python -m daemon.workers.cluster.driver SOCKET_FD PARENT_PID`: the owner of one actor.

Ray's calls block, and it ends a process whose cluster has gone, so they are made here and not in
the daemon. When this process dies, Ray ends its actor.
"""

import os
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

from daemon.config.sections.ray import Placement
from daemon.workers import wire
from daemon.workers.cluster.actor import Supervisor
from daemon.workers.cluster.messages import Connect, Node, Nodes
from daemon.workers.cluster.ray_private import free_resources
from stages.faults import Cause, Fault
from stages.runtime.children import die_with_parent

_REACH_S = 3.0
_LOOK_AGAIN_S = 1.0


def _unavailable(name: str, detail: str) -> Fault:
    return Fault(name, detail, Cause.UNAVAILABLE)


def _reason(error: BaseException) -> str:
    """Ray puts whole tracebacks in its messages."""
    while error.__cause__:
        error = error.__cause__
    text = " ".join(str(error).split())
    if token := os.environ.get("RAY_AUTH_TOKEN"):
        text = text.replace(token, "***")
    return text if len(text) < 400 else f"{text[:150]} … {text[-250:]}"


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _REACH_S).close()
    except OSError as error:
        detail = (
            f"the Ray cluster at {address} cannot be reached: {error.strerror or error}. "
            "Start its head, or correct `ray.address`"
        )
        raise _unavailable("ray_unreachable", detail) from None
    if not any(each.info["name"] == "raylet" for each in psutil.process_iter(["name"])):
        detail = (
            "this machine is not a node of the Ray cluster. "
            f"Run `ray start --address={address} --num-cpus=0` on it, as the daemon's user"
        )
        raise _unavailable("ray_not_joined", detail)


def _join(address: str) -> Any:
    try:
        import ray
    except ImportError as error:
        detail = f"Ray cannot be imported: {error}. Install storycast with its `ray` extra"
        raise _unavailable("ray_missing", detail) from None
    _check_reachable(address)
    try:
        ray.init(address, log_to_driver=False, configure_logging=False)
    except Exception as error:
        detail = f"the Ray cluster at {address} cannot be joined: {_reason(error)}"
        raise _unavailable("ray_refused", detail) from None
    return ray


def _nodes(ray: Any) -> Nodes:
    free = free_resources(ray)
    own = ray.get_runtime_context().get_node_id()
    alive = {each["NodeID"]: each for each in ray.nodes() if each["Alive"]}
    return Nodes(
        tuple(
            Node(key, each["NodeManagerAddress"], each["Resources"], free.get(key, {}), key == own)
            for key, each in alive.items()
        )
    )


def _start_actor(ray: Any, placement: Placement, node: str) -> Any:
    pinned = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node, soft=False)
    options = {
        "num_cpus": placement.cpus,
        "num_gpus": placement.gpus,
        "resources": placement.resources,
        "scheduling_strategy": pinned,
        "enable_task_events": False,
    }
    return ray.remote(**options)(Supervisor).remote(has_gpu=placement.gpus > 0)


def _relay(ray: Any, actor: Any, daemon: socket.socket) -> None:
    def pass_requests_on() -> None:
        with suppress(ray.exceptions.RayError, OSError):
            while chunk := daemon.recv(1 << 16):
                ray.get(actor.give.remote(chunk))

    requests = threading.Thread(target=pass_requests_on, daemon=True)
    requests.start()
    with suppress(ray.exceptions.ActorUnavailableError):
        # Heartbeats must not outlive a lost request: the daemon would wait for its answer for ever.
        while requests.is_alive():
            daemon.sendall(ray.get(actor.take.remote()))
    raise ConnectionError("the connection to it broke")


def _drive(daemon: socket.socket) -> None:
    # Nothing is read ahead: the daemon says no more until it has had an answer.
    orders = daemon.makefile("rb")
    connect: Connect = wire.read(orders)
    ray = _join(connect.address)
    while True:
        daemon.sendall(wire.pack(_nodes(ray)))
        if node := wire.read(orders):
            _relay(ray, _start_actor(ray, connect.placement, node), daemon)
        time.sleep(_LOOK_AGAIN_S)


def main(descriptor: int, parent: int) -> None:
    die_with_parent(parent)
    daemon = socket.socket(fileno=descriptor)
    daemon.setblocking(True)
    try:
        _drive(daemon)
    except Fault as fault:
        daemon.sendall(wire.pack(fault))
    except Exception as error:
        daemon.sendall(wire.pack(Fault("ray_lost", _reason(error), Cause.PROCESS)))
    finally:
        # Ray's own farewell would wait for a cluster that may be gone.
        os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
