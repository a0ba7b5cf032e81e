"""Backends whose faults are scripted by the job, for real worker processes."""

import os
import time

import numpy as np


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
