"""Backends whose faults are scripted by the job, for real worker processes."""

import logging
import os
import time

import numpy as np

from stages.backend import Verdict


class Scripted:
    def __init__(self, spec, context):
        self.spec, self.context = spec, context
        self.weights = np.arange(8, dtype=np.float32)

    def canary(self):
        return self.weights

    def generate(self, job):
        yield "The fox came "
        if job.request == "raise":
            raise RuntimeError(f"the key {self.spec.api_key.get_secret_value()} is wrong")
        if job.request == "assert":
            raise RuntimeError("CUDA error: device-side assert triggered")
        if job.request == "memory":
            bytearray(2**62)
        if job.request == "exit":
            os._exit(3)
        if job.request == "drift":
            self.weights = self.weights * 1.01
        if job.request == "stall":
            time.sleep(600)
        if job.request == "slow":
            for _ in range(12):
                time.sleep(0.25)
                yield ""
        yield "home at last."


class Multiplying:
    """Keeps as many threads busy as numpy's BLAS will start."""

    def __init__(self, spec, context):
        self.matrix = np.ones((700, 700))

    def generate(self, job):
        while job.request == "work" and time.process_time() < 1:
            self.matrix @ self.matrix
        yield "The fox came home at last."


class Convertible(Scripted):
    def __init__(self, spec, context):
        super().__init__(spec, context)
        logging.getLogger("stages.test").warning("loaded with %d threads", context.threads)

    @staticmethod
    def tune(spec, context):
        return Verdict("quick", f"at niceness {os.nice(0)}")


class Staging(Scripted):
    """Like a model on a GPU, it holds its weights in memory only while it loads them."""

    def reload(self):
        weights = np.ones(300 * 2**20, np.uint8)
        time.sleep(1.2)
        del weights
