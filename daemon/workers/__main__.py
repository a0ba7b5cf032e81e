"""`python -m daemon.workers ROLE KIND NICENESS SOCKET_FD PARENT_PID`: a worker or a fork server."""

import os
import resource
import socket
import sys

from stages.runtime.children import die_with_parent


def main(role: str, niceness: int, descriptor: int, parent: int) -> None:
    # These come before the imports: the daemon may be killed during them, and a thread that a
    # library starts keeps the priority that it was born with.
    die_with_parent(parent)
    os.nice(niceness)
    # The core dump of a model is gigabytes, and writing it would hold up the repair.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    from daemon.workers.fork_server import serve_forks
    from daemon.workers.imports import Recorder
    from daemon.workers.serving import serve

    connection = socket.socket(fileno=descriptor)
    if role == "fork-server":
        serve(serve_forks(connection, parent))
    else:
        sys.meta_path.insert(0, recorder := Recorder())
        serve(connection, recorder)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[3:]))
