"""One worker's turn at a model's jobs: it does them, and tells a bad job from a broken model."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from daemon.api.status import Kind
from daemon.healing.healer import NOT_THE_MODEL, TOO_SLOW, Remedy
from daemon.healing.incidents import Case, Incidents
from daemon.healing.supervisor import Supervisor
from daemon.models.jobs import SetAside, Ticket
from daemon.workers.protocol import Launcher, RunBatch, Verify, Worker
from stages.backend import ModelSpec
from stages.faults import Cause, Fault

log = logging.getLogger(__name__)

_SMALL_BATCHES_S = 3600.0


async def _probe(worker: Worker) -> Fault | None:
    """Return the fault, if the worker fails its checks."""
    try:
        await worker.call(Verify())
    except Fault as fault:
        return fault
    return None


class Replica:
    """`wake` tells every replica of the model to look for work."""

    def __init__(
        self,
        kind: Kind,
        specs: Sequence[ModelSpec],
        launch: Launcher,
        incidents: Incidents,
        wake: Callable[[], None],
    ) -> None:
        self.supervisor = Supervisor(kind, specs, launch, incidents, wake)
        self.idle = False
        self.rebuild_asked = False
        self._kind = kind
        self._incidents = incidents
        self._wake = wake
        self._batches_lost_in_a_row = 0
        self._small_batch = 1
        self._small_until = 0.0

    @property
    def keeper(self) -> Supervisor:
        """The released name of `supervisor`."""
        return self.supervisor

    def batch_size(self, worker: Worker) -> int:
        most = worker.abilities.batch_size
        shrunk = asyncio.get_running_loop().time() < self._small_until
        return min(most, self._small_batch) if shrunk else most

    async def work(self, worker: Worker, tickets: Sequence[Ticket]) -> None:
        for ticket in tickets:
            ticket.claimed = True
        if len(tickets) > 1:
            await self._attempt_together(worker, tickets)
            return
        (ticket,) = tickets
        try:
            done = await self.supervisor.run(worker, ticket.attempt())
        except Fault as fault:
            await self._recover(worker, ticket, fault)
            return
        self._incidents.metrics.timed(self._kind, done.work_s, done.canary_s)
        if refusal := self._deliver(ticket, done.value):
            await self._recover(worker, ticket, refusal)

    async def check(self, worker: Worker) -> None:
        """Do the probe in place of a job, and repair what that shows."""
        try:
            await worker.call(Verify(as_job=True))
        except Fault as fault:
            await self.supervisor.repair(fault)

    async def _attempt_together(self, worker: Worker, tickets: Sequence[Ticket]) -> None:
        """Whatever fails here is tried again by itself, so that no job is blamed for another."""
        try:
            done = await worker.call(RunBatch(tuple(each.attempt() for each in tickets)))
        except Fault as fault:
            if fault.cause is Cause.PROCESS:
                self._note_lost_batch(len(tickets))
            self._release_alone(tickets)
            inputs = "\n".join(each.describe(share=len(tickets)) for each in tickets)
            await self.supervisor.repair(fault, failed_input=inputs)
            return
        assert isinstance(done.value, list)
        if len(tickets) == self.batch_size(worker):
            self._batches_lost_in_a_row = 0
        failed = []
        for ticket, value in zip(tickets, done.value, strict=True):
            share = 1 / len(tickets)
            self._incidents.metrics.timed(self._kind, done.work_s * share, done.canary_s * share)
            if refusal := value if isinstance(value, Fault) else self._deliver(ticket, value):
                failed.append((ticket, refusal))
        if failed:
            self._release_alone([ticket for ticket, _ in failed[1:]])
            await self._recover(worker, *failed[0])

    def _note_lost_batch(self, size: int) -> None:
        """Jobs that fit in memory one by one may not fit together."""
        self._batches_lost_in_a_row += 1
        if self._batches_lost_in_a_row >= 2:
            self._small_batch = size // 2
            self._small_until = asyncio.get_running_loop().time() + _SMALL_BATCHES_S
            self.supervisor.batches_shrunk()
            log.warning(
                "%s model: batches of %d keep killing the worker; taking %d at a time for an hour",
                *(self._kind, size, self._small_batch),
            )

    def _release_alone(self, tickets: Sequence[Ticket]) -> None:
        for ticket in tickets:
            ticket.alone, ticket.claimed = True, False
        self._wake()

    def _deliver(self, ticket: Ticket, value: object) -> Fault | None:
        """Return the fault, if the one who asked rejects the result."""
        try:
            result = ticket.accept(value)
        except Fault as fault:
            return fault
        except Exception as error:
            # A mistake in one channel's `accept` is that channel's to deal with.
            result = error
        else:
            self.supervisor.job_succeeded()
        ticket.resolve(result)
        return None

    async def _recover(self, worker: Worker, ticket: Ticket, fault: Fault) -> None:
        if fault.cause is Cause.FILTERED:
            self._incidents.metrics.filtered.labels(self._kind).inc()
        # A withheld picture is routine. Withheld text or speech is heard, so it is an incident.
        if fault.cause is Cause.FILTERED and self._kind == "image":
            ticket.claimed = False
            if ticket.failed(fault, model_is_well=True):
                log.info("%s model: %s; input: %s", self._kind, fault, ticket.describe())
                ticket.resolve(SetAside(str(fault)))
            return
        backend = self.supervisor.spec.backend
        with ticket.incident(
            fault, lambda: self._incidents.open(self._kind, backend, fault, ticket.describe())
        ) as case:
            await self._treat(worker, ticket, fault, case)

    async def _treat(self, worker: Worker, ticket: Ticket, fault: Fault, case: Case) -> None:
        if fault.cause is Cause.UNAVAILABLE:
            broken, hopeless = await self._diagnose_outage(worker, ticket, fault)
        else:
            broken = await self._diagnose(worker, ticket, fault)
            hopeless = ticket.failed(broken or fault, model_is_well=broken is None)
        rejection = None
        if hopeless:
            log.error(
                "%s model: job set aside (%s); input: %s", self._kind, fault, ticket.describe()
            )
            case.trying(Remedy.SET_ASIDE)
            ticket.resolve(SetAside(str(fault)))
            rejection = self.supervisor.job_set_aside(worker, fault)
        elif broken is None:
            case.trying(Remedy.RETRY)
        # Another replica may do the job while this one is repaired.
        ticket.claimed = False
        self._wake()
        if rejection:
            # A probe says nothing about a server that passes it and fails its jobs.
            await self.supervisor.heal(broken or fault, case, rejection, lambda: True)
        elif broken:
            await self.supervisor.heal(
                broken, case, job_waits=lambda: not (ticket.claimed or ticket.future.done())
            )

    async def _diagnose(self, worker: Worker, ticket: Ticket, fault: Fault) -> Fault | None:
        """Return what is wrong with the model, or `None` if the job alone was at fault."""
        if fault.cause in NOT_THE_MODEL:
            return None
        if fault.cause is not Cause.OUTPUT:
            return fault
        # A probe may take a server's one good answer. That is worth it only to save the job.
        if self.supervisor.spec.url and not (ticket.on_last_seed and self.supervisor.has_fallback):
            return None
        return await _probe(worker)

    async def _diagnose_outage(
        self, worker: Worker, ticket: Ticket, fault: Fault
    ) -> tuple[Fault | None, bool]:
        """Return what is wrong with the server, and whether it chokes on this job alone."""
        explained = fault.retry_after_s or fault.name == TOO_SLOW
        if not ticket.unanswered() or explained or self.supervisor.has_fallback:
            return fault, False
        evidence = await _probe(worker)
        return evidence, ticket.probed(passed=evidence is None)
