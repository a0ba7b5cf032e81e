"""Chooses the node for each actor. It does no I/O and reads no clock."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from daemon.api.status import Kind
from daemon.workers.cluster.messages import Node
from stages.faults import Cause, Fault

# About as long as Ray goes on listing a silent node as alive.
_SHUNNED_S = 75.0
_REMEMBERED_S = 3600.0


class Trouble(Enum):
    """Why an actor has left its node."""

    LOST = auto()
    UNFIT = auto()
    """The actor or its model could not start there."""
    SILENT = auto()


@dataclass
class _Claim:
    kind: Kind
    node: str
    pending: Mapping[str, float]
    """What the actor will take, until it has started and Ray counts it."""


def meets(offer: Mapping[str, float], needs: Mapping[str, float]) -> bool:
    return all(offer.get(name, 0) + 1e-6 >= amount for name, amount in needs.items())


class Seating:
    """Where this daemon's actors are, and which nodes have let them down."""

    def __init__(self) -> None:
        self._claims: dict[Hashable, _Claim] = {}
        self._troubles: dict[tuple[Trouble, Kind, str], float] = {}

    def claim(
        self,
        actor: Hashable,
        kind: Kind,
        needs: Mapping[str, float],
        nodes: Sequence[Node],
        now: float,
    ) -> Node:
        """Raise `Fault` if no node will do."""
        self._troubles = {
            key: at
            for key, at in self._troubles.items()
            if now - at < (_SHUNNED_S if key[0] is Trouble.SILENT else _REMEMBERED_S)
        }
        silent = {node for trouble, _, node in self._troubles if trouble is Trouble.SILENT}
        wanted = ", ".join(f"{amount:g} {name}" for name, amount in needs.items())
        able = [node for node in nodes if meets(node.total, needs)]
        answering = [node for node in able if node.id not in silent]
        free = [node for node in answering if meets(self._free(node), needs)]
        if not able:
            why = f"no Ray node has {wanted}; add one, or change `ray.{kind}`"
        elif not answering:
            why = f"every Ray node that has {wanted} has fallen silent; add one"
        elif not free:
            why = f"no Ray node has {wanted} free; add one, or change `ray.{kind}`"
        else:
            node = min(free, key=lambda node: self._rank(kind, node))
            self._claims[actor] = _Claim(kind, node.id, needs)
            return node
        raise Fault("ray_no_node", why, Cause.UNAVAILABLE)

    def started(self, actor: Hashable) -> None:
        self._claims[actor].pending = {}

    def release(self, actor: Hashable, trouble: Trouble, now: float) -> None:
        if claim := self._claims.pop(actor, None):
            self._troubles[trouble, claim.kind, claim.node] = now

    def _free(self, node: Node) -> Mapping[str, float]:
        free = Counter(node.free)
        for claim in self._claims.values():
            if claim.node == node.id:
                free.subtract(Counter(claim.pending))
        return free

    def _rank(self, kind: Kind, node: Node) -> tuple[float, ...]:
        """The daemon's own node comes late, because playout needs its cores."""
        twins = sum((each.kind, each.node) == (kind, node.id) for each in self._claims.values())
        unfit_at, lost_at = (
            self._troubles.get((trouble, kind, node.id), float("-inf"))
            for trouble in (Trouble.UNFIT, Trouble.LOST)
        )
        return unfit_at, twins, lost_at, node.is_local, -self._free(node).get("CPU", 0)
