"""A fake server for which a load, a probe and a job are each one request, as for a real one."""

import asyncio
import itertools

from daemon.workers.protocol import Done, Run, Verify
from rigs.simulation import FakeBackend, FakeWorker, now
from stages.backend import ModelSpec
from stages.faults import Cause, Fault

BAD_GATEWAY = Fault("server_error", "502", Cause.UNAVAILABLE)


class FakeServer(FakeBackend):
    """`answers(n)` says whether request number `n` succeeds. The others raise `fault`."""

    def __init__(self, name, answers=lambda number: True, fault=BAD_GATEWAY, **options):
        super().__init__(name, local=False, **options)
        self.spec = ModelSpec(backend=name, url="http://127.0.0.1:1")
        self.answers, self.fault = answers, fault
        self.silent = False
        """It sends nothing until a job is done."""
        self.requests = []
        self._numbers = itertools.count()

    async def request(self, seconds):
        self.requests.append(now())
        good = self.answers(next(self._numbers)) and not self.outage
        await asyncio.sleep(seconds if good else 0.1)
        if not good:
            raise self.outage or self.fault

    async def launch(self, load, listener):
        self.launches.append(now())
        await asyncio.sleep(0.5)
        if load.probe:
            await self.request(0.2)
        self.alive.append(_Client(self, load, listener))
        return self.worker


class _Client(FakeWorker):
    async def call(self, request):
        server = self.backend
        if isinstance(request, Run):
            stall_s = self.load.spec.stall_s
            if server.silent and stall_s and stall_s < server.job_s:
                await asyncio.sleep(stall_s)
                raise Fault("stall", "no answer", Cause.UNAVAILABLE)
            await server.request(server.job_s)
            return Done(server.work(self, request.job))
        if isinstance(request, Verify):
            await server.request(0.2)
        return Done()
