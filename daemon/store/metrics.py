"""What the store has yet to write, and what it has lost, for Prometheus."""

from collections.abc import Iterator

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from daemon.store.store import Store


class StoreMetrics(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        waiting, lost = self._store.waiting, self._store.lost
        yield GaugeMetricFamily("storycast_store_waiting", "Writes not yet done", waiting)
        for name, meaning, count in (
            ("segments", "Aired segments that never reached the archive", lost.segments),
            ("media", "Pictures and recordings that were never stored", lost.media),
        ):
            yield CounterMetricFamily(f"storycast_store_lost_{name}", meaning, count)
