"""One model as the channels see it: jobs go in, and only checked results come out."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from daemon.api.status import Kind, ModelStatus
from daemon.healing.healer import Attempt, Remedy
from daemon.healing.incidents import Incidents
from daemon.models.handover import LEAD_KEPT_S, LEAD_S, Handover
from daemon.models.jobs import SetAside, Ticket, resolve
from daemon.models.need import Need
from daemon.models.replica import Replica
from daemon.system.tasks import Wakeup
from daemon.workers.protocol import Damage, Launcher, Listener, Load, Worker
from stages.backend import ModelSpec
from stages.faults import Cause, Fault

log = logging.getLogger(__name__)

_MAX_WAITING = 1024
_MAX_DRILLS = 4


class Model:
    """Each replica has a worker and a healer of its own, and all take from one queue.

    `release` ends what `launch` keeps between workers. It is called when the model is unloaded.
    """

    def __init__(
        self,
        kind: Kind,
        specs: Sequence[ModelSpec],
        launch: Launcher,
        incidents: Incidents,
        replicas: int = 1,
        release: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self.choice = ""
        """For people: what `model: auto` has chosen, and why."""
        self.needs_lead: ModelSpec | None = None
        """An entry of its list that only just keeps up, so that its dips need a deeper buffer."""
        self._kind = kind
        self._incidents = incidents
        self._wakeup = Wakeup()
        self._need = Need(self._wakeup.ring)
        self._release = release
        self._unloading = False
        self._launching = 0
        self._replicas = [
            Replica(kind, specs, self._for_replica(launch, number), incidents, self._wakeup.ring)
            for number in range(replicas)
        ]
        self._tickets: list[Ticket] = []
        self._cached_at: dict[str, Replica] = {}
        self._drills: deque[tuple[str, asyncio.Future[None]]] = deque()
        self._handover: Handover | None = None
        self._lead_until = 0.0

    def _for_replica(self, launch: Launcher, number: int) -> Launcher:
        async def launch_one(load: Load, listener: Listener) -> Worker:
            self._launching += 1
            try:
                # The result of a conversion is handed to the worker on air.
                with self._need.held() if load.tune else nullcontext():
                    return await launch(replace(load, replica=number), listener)
            finally:
                self._launching -= 1

        return launch_one

    @property
    def waiting(self) -> int:
        return len(self._tickets)

    @property
    def spec(self) -> ModelSpec:
        """The entry of its list that is in use."""
        return self._leader().keeper.spec

    @property
    def held_up_elsewhere(self) -> bool:
        """Jobs wait for a repair or for a server, and more CPU here would not help them."""
        supervisor = self._leader().supervisor
        return bool(self._tickets) and not (supervisor.ready and supervisor.spec.url is None)

    @property
    def least_buffer_s(self) -> float | None:
        """Among the channels whose jobs wait or are being done."""
        return min((ticket.buffer_s() for ticket in self._tickets), default=None)

    @property
    def being_tuned(self) -> bool:
        return self._leader().supervisor.being_tuned

    @property
    def preferred_trouble(self) -> str:
        """For people: why the first entry of its list is not in use."""
        return self._leader().supervisor.preferred_trouble

    @property
    def lead_s(self) -> float:
        """How far channels should write ahead of their usual buffer."""
        lately = asyncio.get_running_loop().time() < self._lead_until
        return LEAD_S if self._handover or lately or self.spec == self.needs_lead else 0.0

    @property
    def load_s(self) -> float:
        """How long it took to load, at the start or after its last rest."""
        return min(each.supervisor.load_s for each in self._replicas)

    @property
    def asleep(self) -> bool:
        """It is unloaded, or on its way back, so a job will take longer than usual."""
        return self._unloading or self._leader().supervisor.asleep

    def stay_loaded(self) -> None:
        """Start the time until it is unloaded anew. It is not loaded for this."""
        self._need.prolong()

    def review_need(self, on_air: bool, unload_after_s: float | None) -> None:
        """Unload it once neither a channel `on_air` nor any work has needed it for so long.

        Either of them brings it back. A repair or a load that is under way is finished first.
        """
        unneeded_s = self._need.unneeded_s(on_air)
        if unload_after_s is None:
            self._need.renew()
        elif unneeded_s < unload_after_s or self._unloading:
            return
        elif self._handover:
            self._handover.stop_waiting()
        elif self._is_settled():
            log.info("%s model: no channel needs it now, so it is unloaded", self._kind)
            self._need.lapsed = self._unloading = True
            self._wakeup.ring()

    def _is_settled(self) -> bool:
        return not self._launching and all(each.supervisor.ready for each in self._replicas)

    def _leader(self) -> Replica:
        """The replica in the best state."""
        return min(self._replicas, key=lambda each: each.supervisor.standing)

    def status(self) -> ModelStatus:
        leader = self._leader()
        statuses = {replica: replica.supervisor.status() for replica in self._replicas}
        shown = statuses[leader]
        behind = [each for each in statuses.values() if each.state != shown.state]
        return replace(
            shown,
            choice=self.choice,
            rebuilds=sum(each.rebuilds for each in statuses.values()),
            replicas=len(statuses),
            replicas_ready=sum(self._serves(replica) for replica in statuses),
            detail=shown.detail
            or next((f"one replica is {each.state}: {each.detail}" for each in behind), ""),
        )

    def reconfigure(self, specs: Sequence[ModelSpec]) -> None:
        """The working backend stays until its successor is healthy."""
        if tuple(specs) != self._leader().supervisor.wanted:
            self._need.renew()  # A download or a mistake must not wait for the next viewer.
        for replica in self._replicas:
            replica.supervisor.reconfigure(specs)

    async def hand_over(self, specs: Sequence[ModelSpec]) -> None:
        """Like `reconfigure`, but at the next `story_ended`. For a model with one replica."""
        self._need.renew()
        self._handover = Handover()
        try:
            await self._handover.run(self._leader().supervisor, specs)
            self._lead_until = asyncio.get_running_loop().time() + LEAD_KEPT_S
        finally:
            self._handover = None

    async def story_ended(self) -> None:
        if self._handover:
            await self._handover.story_ended()

    def rebuild(self) -> None:
        self._need.renew()
        for replica in self._replicas:
            replica.rebuild_asked = True
        self._wakeup.ring()

    def dismiss_waiting(self) -> None:
        """For a model that has been stopped while its channels go on."""
        reason = f"the {self._kind} model was removed"
        self._incidents.model_removed(self._kind)
        for ticket in self._tickets:
            ticket.resolve(SetAside(reason))
        while self._drills:
            resolve(self._drills.popleft()[1], Fault("removed", reason, Cause.INPUT))

    async def drill(self, fault: str) -> None:
        """Damage the worker between two jobs. Raise `Fault` if it cannot be done."""
        if len(self._drills) >= _MAX_DRILLS:
            raise Fault("busy", "too many drills are waiting", Cause.INPUT)
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._drills.append((fault, done))
        self._wakeup.ring()
        with self._need.held():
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
        self._wakeup.ring()
        try:
            with self._need.held():
                return await ticket.future
        finally:
            self._tickets.remove(ticket)
            ticket.close_incident()

    async def run(self) -> None:
        first, *others = self._replicas
        try:
            while True:
                async with asyncio.TaskGroup() as tasks:
                    for replica in others:
                        tasks.create_task(self._serve(replica))
                    await self._serve(first)
                if self._release:
                    await self._release()
                self._unloading = False
                while self._need.lapsed:
                    await self._wakeup.wait()
        finally:
            await asyncio.gather(*(each.supervisor.close() for each in self._replicas))

    async def _serve(self, replica: Replica) -> None:
        """Until the model is unloaded."""
        while not self._unloading:
            worker = await replica.supervisor.tend()
            if replica.rebuild_asked:
                replica.rebuild_asked = False
                fault = Fault("requested", "a rebuild command was given")
                await replica.supervisor.repair(fault, Attempt(Remedy.RELOAD))
            elif self._drills and replica is self._leader():
                await self._damage(worker, *self._drills.popleft())
                if not (self._need.on_air or self._tickets):
                    await replica.check(worker)  # No job would come to show the damage.
            elif tickets := self._next_for(replica, replica.batch_size(worker)):
                # What this one leaves, or was left for it, may now be another's.
                self._wakeup.ring()
                await replica.work(worker, tickets)
            elif not self._unloading:
                replica.idle = True
                await self._wakeup.wait()
                replica.idle = False
        await replica.supervisor.rest()

    def _serves(self, replica: Replica) -> bool:
        """A replica on a fallback stands by while another has a better backend."""
        supervisor = replica.supervisor
        return supervisor.ready and supervisor.standing == self._leader().supervisor.standing

    def _next_for(self, replica: Replica, most: int) -> list[Ticket]:
        def is_free(ticket: Ticket) -> bool:
            home = self._cached_at.get(ticket.slot, replica)
            left_for_home = home is not replica and home.idle and self._serves(home)
            return not (ticket.claimed or ticket.future.done() or left_for_home)

        if not self._serves(replica):
            return []
        free = sorted(filter(is_free, self._tickets), key=Ticket.rank)
        company = [] if free and free[0].alone else [each for each in free[1:] if not each.alone]
        chosen = [*free[:1], *company][:most]
        if len(self._cached_at) > _MAX_WAITING:
            self._cached_at.clear()
        self._cached_at.update((each.slot, replica) for each in chosen if each.slot)
        return chosen

    async def _damage(self, worker: Worker, fault: str, done: "asyncio.Future[None]") -> None:
        if done.cancelled():
            return
        try:
            await worker.call(Damage(fault))
        except Fault as refusal:
            resolve(done, refusal)
        else:
            log.warning("drill: %s injected into the %s model", fault, self._kind)
            resolve(done, None)
