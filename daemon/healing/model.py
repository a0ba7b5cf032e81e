"""One model as the channels see it: jobs go in, and only checked results come out."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from daemon.healing.healer import Remedy, Step
from daemon.healing.incidents import Incidents
from daemon.healing.jobs import SetAside, Ticket
from daemon.healing.keeper import Keeper
from daemon.status import Kind, ModelStatus
from daemon.tasks import Bell
from daemon.workers.protocol import Damage, Launcher, Run, Verify, Worker
from stages.backend import ModelSpec
from stages.faults import Cause, Fault

log = logging.getLogger(__name__)

_MAX_WAITING = 1024
_MAX_DRILLS = 4
_NOT_THE_MODEL = (Cause.INPUT, Cause.FILTERED)
_BUSY = ("rate_limited", "server_busy", "stall")


class Model:
    def __init__(
        self, kind: Kind, specs: Sequence[ModelSpec], launch: Launcher, incidents: Incidents
    ) -> None:
        self._kind = kind
        self._incidents = incidents
        self._bell = Bell()
        self._keeper = Keeper(kind, specs, launch, incidents, self._bell.ring)
        self._tickets: list[Ticket] = []
        self._drills: deque[tuple[str, asyncio.Future[None]]] = deque()
        self._rebuild_asked = False
        self._set_aside_in_a_row = 0

    @property
    def waiting(self) -> int:
        return len(self._tickets)

    def status(self) -> ModelStatus:
        return self._keeper.status()

    def reconfigure(self, specs: Sequence[ModelSpec]) -> None:
        """The working backend stays until its successor is healthy."""
        self._keeper.reconfigure(specs)

    def rebuild(self) -> None:
        self._rebuild_asked = True
        self._bell.ring()

    def dismiss_waiting(self) -> None:
        """For a model that has been stopped while its channels go on."""
        for ticket in self._tickets:
            _resolve(ticket.future, SetAside(f"the {self._kind} model was removed"))

    async def drill(self, fault: str) -> None:
        """Damage the worker between two jobs. Raise `Fault` if it cannot be done."""
        if len(self._drills) >= _MAX_DRILLS:
            raise Fault("busy", "too many drills are waiting", Cause.INPUT)
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._drills.append((fault, done))
        self._bell.ring()
        await done

    async def submit(
        self,
        job: object,
        buffer_s: Callable[[], float] = lambda: 0.0,
        accept: Callable[[Any], Any] = lambda result: result,
    ) -> Any:
        """Return `accept(result)`, waiting through any repair, or raise `SetAside`.

        The job with the least `buffer_s` goes first. `accept` may raise `Fault` to reject a result.
        """
        if len(self._tickets) >= _MAX_WAITING:
            raise SetAside(f"too many jobs wait for the {self._kind} model")
        ticket = Ticket(job, buffer_s, accept, asyncio.get_running_loop().create_future())
        self._tickets.append(ticket)
        self._bell.ring()
        try:
            return await ticket.future
        finally:
            self._tickets.remove(ticket)

    async def run(self) -> None:
        try:
            while True:
                worker = await self._keeper.tend()
                waiting = [ticket for ticket in self._tickets if not ticket.future.done()]
                if self._rebuild_asked:
                    self._rebuild_asked = False
                    fault = Fault("requested", "a rebuild command was given")
                    await self._keeper.repair(fault, Step(Remedy.RELOAD))
                elif self._drills:
                    await self._damage(worker, *self._drills.popleft())
                elif waiting:
                    await self._attempt(worker, min(waiting, key=Ticket.rank))
                else:
                    await self._bell.wait()
        finally:
            await self._keeper.close()

    async def _damage(self, worker: Worker, fault: str, done: "asyncio.Future[None]") -> None:
        if done.cancelled():
            return
        try:
            await worker.call(Damage(fault))
        except Fault as refusal:
            _resolve(done, refusal)
        else:
            log.warning("drill: %s injected into the %s model", fault, self._kind)
            _resolve(done, None)

    async def _attempt(self, worker: Worker, ticket: Ticket) -> None:
        try:
            done = await worker.call(Run(ticket.attempt()))
            self._incidents.metrics.timed(self._kind, done.work_s, done.canary_s)
            result = ticket.accept(done.value)
        except Fault as fault:
            await self._recover(worker, ticket, fault)
        except Exception as error:
            # A mistake in one channel's `accept` is that channel's to deal with.
            _resolve(ticket.future, error)
        else:
            self._keeper.healer.worked()
            self._set_aside_in_a_row = 0
            _resolve(ticket.future, result)
        if ticket.case and ticket.future.done():
            ticket.case.close()

    async def _recover(self, worker: Worker, ticket: Ticket, fault: Fault) -> None:
        if fault.cause is Cause.FILTERED:
            self._incidents.metrics.filtered.labels(self._kind).inc()
        # A withheld picture is routine. Withheld text or speech is heard, so it is an incident.
        if fault.cause is Cause.FILTERED and self._kind == "image":
            if ticket.failed(fault, model_is_well=True):
                log.info("%s model: %s; input: %s", self._kind, fault, ticket.describe())
                _resolve(ticket.future, SetAside(str(fault)))
            return
        backend = self._keeper.spec.backend
        case = ticket.case or self._incidents.open(self._kind, backend, fault, ticket.describe())
        ticket.case = case
        broken = await self._diagnose(worker, ticket, fault)
        step = None
        if ticket.failed(broken or fault, model_is_well=broken is None):
            log.error(
                "%s model: job set aside (%s); input: %s", self._kind, fault, ticket.describe()
            )
            case.trying(Remedy.SET_ASIDE)
            _resolve(ticket.future, SetAside(str(fault)))
            if self._every_job_fails(worker, fault):
                step = self._keeper.healer.reject_backend(asyncio.get_running_loop().time())
                broken = broken or fault
            else:
                self._keeper.healer.blame_job()
        elif broken is None:
            case.trying(Remedy.RETRY)
        if broken:
            await self._keeper.heal(broken, case, step)

    async def _diagnose(self, worker: Worker, ticket: Ticket, fault: Fault) -> Fault | None:
        """Return what is wrong with the model, or `None` if the job alone was at fault."""
        if fault.cause in _NOT_THE_MODEL:
            return None
        # A server that was just found well, and fails the same job again, may choke on that job.
        chokes = fault.cause is Cause.UNAVAILABLE and ticket.failures and fault.name not in _BUSY
        if fault.cause is not Cause.OUTPUT and not chokes:
            return fault
        try:
            await worker.call(Verify())
        except Fault as evidence:
            return evidence
        return None

    def _every_job_fails(self, worker: Worker, fault: Fault) -> bool:
        """Jobs that fail one after another accuse the backend, even if it passes its checks."""
        if fault.cause in _NOT_THE_MODEL:
            return False
        self._set_aside_in_a_row += 1
        vouched_for = worker.abilities.has_canary and fault.cause is Cause.OUTPUT
        if self._set_aside_in_a_row < (5 if vouched_for else 2):
            return False
        self._set_aside_in_a_row = 0
        return True


def _resolve(future: "asyncio.Future[Any]", outcome: object) -> None:
    """The one who asked may have been cancelled meanwhile."""
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
