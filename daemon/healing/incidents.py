"""The record of what broke and how it was repaired."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace

from daemon.api.status import Incident, Kind, timestamp
from daemon.healing.healer import Remedy
from daemon.observe.metrics import Metrics
from stages.faults import Fault, Rejected

log = logging.getLogger(__name__)

KEPT_INCIDENTS = 500
_KEPT_REMEDIES = 16


class Incidents:
    """`report` gets an incident at each remedy, and again when it is repaired.

    `keep` gets an incident's id and its rejected output, and says whether it kept that.
    """

    def __init__(
        self,
        metrics: Metrics,
        report: Callable[[Incident], None],
        keep: Callable[[str, Rejected], bool] = lambda incident, rejected: False,
    ) -> None:
        self.metrics = metrics
        self._report = report
        self._keep = keep
        self._by_id: dict[str, Incident] = {}
        self._open: dict[str, Case] = {}

    def restore(self, past: Iterable[Incident]) -> None:
        self._by_id = {each.id: replace(each, interrupted=each.repair_s is None) for each in past}

    def all(self) -> list[Incident]:
        return list(self._by_id.values())

    def find(self, incident: str) -> Incident | None:
        return self._by_id.get(incident)

    def open(self, model: Kind, backend: str, fault: Fault, failed_input: str = "") -> "Case":
        self.metrics.faults.labels(model, fault.name).inc()
        shown = f"; input: {failed_input}" if failed_input else ""
        log.warning("%s model (%s): %s%s", model, backend, fault, shown)
        incident = Incident(
            id=uuid.uuid4().hex[:12],
            at=timestamp(),
            model=model,
            backend=backend,
            fault=fault.name,
            detail=fault.detail,
            input=failed_input,
            remedy="",
        )
        if fault.rejected and self._keep(incident.id, fault.rejected):
            incident = replace(incident, rejected=fault.rejected.media_type)
        case = self._open[incident.id] = Case(self, incident)
        return case

    def model_removed(self, model: Kind) -> None:
        """Close its incidents, since nothing is left to repair."""
        for case in [each for each in self._open.values() if each.model == model]:
            case.trying(Remedy.REMOVED)
            case.close()

    def put(self, incident: Incident) -> None:
        self._by_id[incident.id] = incident
        if incident.repair_s is not None:
            self._open.pop(incident.id, None)
        if len(self._by_id) > KEPT_INCIDENTS:
            del self._by_id[next(iter(self._by_id))]
        self._report(incident)


class Case:
    """An incident that is still open."""

    def __init__(self, incidents: Incidents, incident: Incident) -> None:
        self._incidents = incidents
        self._incident = incident
        self._began = asyncio.get_running_loop().time()

    @property
    def model(self) -> Kind:
        return self._incident.model

    def announce(self) -> None:
        """For an incident that no remedy is tried for."""
        self._incidents.put(self._incident)

    def trying(self, remedy: Remedy) -> None:
        incident = self._incident
        self._incidents.metrics.remedies.labels(incident.model, remedy.value).inc()
        if remedy is Remedy.RETRY and incident.remedy == remedy.value:
            return
        remedies = (*incident.remedies, remedy.value)[-_KEPT_REMEDIES:]
        self._incident = replace(incident, remedy=remedy.value, remedies=remedies)
        if self._incident != incident:
            self._incidents.put(self._incident)

    def close(self) -> None:
        if self._incident.repair_s is not None:
            return
        repair_s = round(asyncio.get_running_loop().time() - self._began, 2)
        incident = self._incident = replace(self._incident, repair_s=repair_s)
        if incident.remedy != Remedy.REMOVED:
            self._incidents.metrics.repair_seconds.labels(incident.model).observe(repair_s)
        log.info(
            "%s model: %s dealt with in %.1f s by %s",
            *(
                incident.model,
                incident.fault,
                repair_s,
                ", then ".join(incident.remedies) or "waiting",
            ),
        )
        self._incidents.put(incident)
