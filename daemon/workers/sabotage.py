"""Drills that damage the worker process itself. Damage to a model belongs to its backend."""

import os
import threading
import time

import psutil

_LEAK_STEP = 32 * 2**20


def deadlock() -> None:
    threading.Event().wait()


def abort() -> None:
    os.abort()


def start_leaking() -> None:
    """Grow by about 600 MB a second, but never past half of the free memory."""
    steps = psutil.virtual_memory().available // 2 // _LEAK_STEP

    def leak() -> None:
        held = []
        for _ in range(steps):
            held.append(b"\1" * _LEAK_STEP)
            time.sleep(0.05)
        deadlock()

    threading.Thread(target=leak, daemon=True).start()
