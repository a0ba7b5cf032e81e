"""`ray start`, but for this: it would learn its own address by aiming at a public DNS server."""

import os
import sys

from stages.runtime.children import die_with_parent

if __name__ == "__main__":
    die_with_parent(os.getppid())
    # This keeps the node's other processes from doing so, but it also forbids a second node.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    from ray._private import ray_constants, services
    from ray.scripts.scripts import start

    host = sys.argv[1]
    ray_constants.ENABLE_RAY_CLUSTER = True
    services.node_ip_address_from_perspective = lambda address=None: host
    start([f"--node-ip-address={host}", *sys.argv[2:]])
