"""All that we use of Ray's private names."""

from typing import Any


def free_resources(ray: Any) -> dict[str, dict[str, float]]:
    """By node id. Ray's public call gives only the sum over the cluster."""
    free: dict[str, dict[str, float]] = ray._private.state.available_resources_per_node()
    return free
