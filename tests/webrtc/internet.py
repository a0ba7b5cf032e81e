"""A home behind a NAT router, and the internet beyond it, as three network namespaces."""

import ctypes
import os
import subprocess
from contextlib import ExitStack, contextmanager

from rigs.network import CLONE_NEWNET

HOME, PUBLIC, OUTSIDE = "10.0.0.2", "198.51.100.1", "198.51.100.2"
HTTP_PORT = 8750
TURN_USER = "mira:hunter2"

_libc = ctypes.CDLL(None, use_errno=True)

# Nothing comes in but replies and forwarded ports, and the NAT picks ports at random.
_RULES = """
table ip router {{
  chain forwarded {{
    type nat hook prerouting priority dstnat
    iifname wan tcp dport {http} dnat to {home}
    {forwarded}
  }}
  chain hidden {{
    type nat hook postrouting priority srcnat
    oifname wan masquerade random
  }}
  chain firewall {{
    type filter hook forward priority filter; policy drop
    {dropped}
    iifname lan accept
    ct state established accept
    ct status dnat accept
  }}
}}
"""


class Namespace:
    def __init__(self, stack):
        self.fd = os.open("/proc/thread-self/ns/net", os.O_RDONLY)
        stack.callback(os.close, self.fd)
        self.path = f"/proc/{os.getpid()}/fd/{self.fd}"

    @contextmanager
    def entered(self):
        """Sockets and processes stay in the namespace in which this thread made them."""
        with ExitStack() as stack:
            before = Namespace(stack)
            assert not _libc.setns(self.fd, CLONE_NEWNET), os.strerror(ctypes.get_errno())
            stack.callback(_libc.setns, before.fd, CLONE_NEWNET)
            yield

    def run(self, command, text):
        with self.entered():
            subprocess.run(command.split(), input=text, text=True, check=True, timeout=60)

    def address(self, device, address, gateway=None):
        # An IPv6 address would appear a second later, and Chromium drops its requests at that.
        lines = [f"link set {device} addrgenmode none", "link set lo up"]
        lines += [f"addr add {address}/24 dev {device}", f"link set {device} up"]
        lines += [f"route add default via {gateway}"] if gateway else []
        self.run("ip -batch -", "\n".join(lines) + "\n")


def _new_namespace(stack):
    with Namespace(stack).entered():
        assert not _libc.unshare(CLONE_NEWNET), os.strerror(ctypes.get_errno())
        return Namespace(stack)


@contextmanager
def at_home(forwarded="", dropped=""):
    """Moves this thread home, and yields the outside. The arguments are nftables rules."""
    with ExitStack() as stack:
        home, router, outside = (_new_namespace(stack) for _ in range(3))
        for device, end in (("lan", home), ("wan", outside)):
            router.run("ip -batch -", f"link add {device} type veth peer eth0 netns {end.path}\n")
        router.address("lan", "10.0.0.1")
        router.address("wan", PUBLIC)
        home.address("eth0", HOME, gateway="10.0.0.1")
        outside.address("eth0", OUTSIDE, gateway=PUBLIC)
        router.run("dd status=none of=/proc/sys/net/ipv4/ip_forward", "1")
        rules = _RULES.format(http=HTTP_PORT, home=HOME, forwarded=forwarded, dropped=dropped)
        router.run("nft -f -", rules)
        with home.entered():
            yield outside


@contextmanager
def coturn(outside, folder):
    """A real TURN server at `OUTSIDE`, port 3478."""
    options = (
        f"-n --listening-ip {OUTSIDE} --relay-ip {OUTSIDE} --no-cli --no-tls --no-dtls "
        f"--lt-cred-mech --user {TURN_USER} --realm test --relay-threads 1 --log-file stdout"
    )
    files = ["--pidfile", folder / "turn.pid", "--db", folder / "turn.db"]
    with outside.entered(), (folder / "turn.log").open("wb") as log:
        server = subprocess.Popen(["turnserver", *options.split(), *files], stdout=log, stderr=log)
    try:
        yield
    finally:
        server.kill()
        server.wait()
