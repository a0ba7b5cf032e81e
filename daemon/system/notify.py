"""Tells systemd how the daemon is doing, as in sd_notify(3). Without systemd it does nothing."""

import os
import socket
import time
from contextlib import suppress
from typing import Self


class Notifier:
    """No method raises or blocks."""

    def __init__(self, address: str | None = None, watchdog_s: float | None = None) -> None:
        self._address = address
        self.watchdog_interval_s = watchdog_s / 2 if address and watchdog_s else None
        """How often to call `watchdog`: half of what systemd allows. `None` if it is off."""

    @classmethod
    def from_environment(cls) -> Self:
        """Take the variables out of the environment, so that no child process can notify."""
        address = os.environ.pop("NOTIFY_SOCKET", "")
        microseconds = os.environ.pop("WATCHDOG_USEC", "")
        owner = os.environ.pop("WATCHDOG_PID", "")
        watched = microseconds.isdecimal() and owner in ("", str(os.getpid()))
        return cls(address or None, float(microseconds) / 1e6 if watched else None)

    def ready(self) -> None:
        """Start-up, or a reload, is over. Call it after a refused reload too."""
        self._send("READY=1")

    def reloading(self) -> None:
        self._send(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def status(self, text: str) -> None:
        # A line break would start another assignment, and systemd refuses a NUL.
        line = "".join(each if each.isprintable() else " " for each in text[:500])
        self._send(f"STATUS={line}")

    def extend(self, seconds: float) -> None:
        """Allow start-up or shutdown at least this much more time."""
        self._send(f"EXTEND_TIMEOUT_USEC={seconds * 1e6:.0f}")

    def watchdog(self) -> None:
        self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        address = "\0" + self._address[1:] if self._address[0] == "@" else self._address
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto(message.encode(), socket.MSG_DONTWAIT, address)
