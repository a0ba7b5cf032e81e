"""Prometheus metrics."""

import asyncio
from collections.abc import Iterator
from typing import get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from daemon.api.status import Kind, ModelState, Status
from daemon.observe.trends import Trends

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)
_LAG_SECONDS = (0.005, 0.02, 0.05, 0.1, 0.25, 1, 5)

_OF_CHANNELS = (
    (GaugeMetricFamily, "buffer_seconds", "buffer_s", "Finished speech that has not aired"),
    (CounterMetricFamily, "dead_air_seconds", "dead_air_s", "Time with no segment to play"),
    (CounterMetricFamily, "segments_aired", "segments_aired", "Segments that began to play"),
    (GaugeMetricFamily, "rerun", "rerun", "1 while a rerun is on air"),
    (CounterMetricFamily, "rerun_seconds", "rerun_s", "Time spent on reruns"),
    (GaugeMetricFamily, "reserve_seconds", "reserve_s", "Stories kept for reruns"),
    (CounterMetricFamily, "segments_unspoken", "segments_unspoken", "Aired with no voice"),
    (GaugeMetricFamily, "viewers", "viewers", "Connected WebRTC viewers"),
    (GaugeMetricFamily, "paused", "paused", "1 while a pause command holds"),
    (GaugeMetricFamily, "resting", "resting", "1 while an on-demand channel has no audience"),
)


class _Snapshot(Collector):
    """What the status already knows, read at the time of the scrape."""

    def __init__(self, status: Status) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        for family, name, field, meaning in _OF_CHANNELS:
            metric = family(f"storycast_{name}", meaning, labels=["channel"])
            for channel, values in status.channels.items():
                metric.add_metric([channel], float(getattr(values, field)))
            yield metric
        live = GaugeMetricFamily(
            "storycast_output_live", "1 while it delivers or rests", labels=["channel", "index"]
        )
        for channel, values in status.channels.items():
            for index, output in enumerate(values.outputs):
                live.add_metric([channel, str(index)], output.state in ("live", "resting"))
        states = GaugeMetricFamily(
            "storycast_model_state", "1 for the state that a model is in", labels=["model", "state"]
        )
        rebuilds = CounterMetricFamily("storycast_rebuilds", "Finished rebuilds", labels=["model"])
        for kind, model in status.models.items():
            rebuilds.add_metric([kind], model.rebuilds)
            for state in get_args(ModelState):
                states.add_metric([kind, state], state == model.state)
        yield from (live, states, rebuilds)
        yield GaugeMetricFamily("storycast_warnings", "Status warnings", len(status.warnings))
        yield GaugeMetricFamily("storycast_tasks", "Tasks on the loop", len(asyncio.all_tasks()))


class Metrics:
    def __init__(self) -> None:
        self.trends = Trends()
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.faults = self._counter("faults", "Incidents opened", "model", "fault")
        self.remedies = self._counter("remedies", "Remedies tried", "model", "remedy")
        self.filtered = self._counter("filtered", "Results that a safety checker held", "model")
        self.moderated = self._counter("moderated", "Texts refused by moderation", "source")
        self.repair_seconds = self._histogram("repair", "From fault to repair", "model")
        self._stage_seconds = self._histogram("stage", "One job, with its checks", "stage")
        self._canary_seconds = self._histogram("canary", "The canary after a job", "stage")
        self.loop_lag_seconds = self._histogram(
            "loop_lag", "How late the event loop wakes", buckets=_LAG_SECONDS
        )

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"storycast_{name}", meaning, labels, registry=self._registry)

    def _histogram(
        self, name: str, meaning: str, *labels: str, buckets: tuple[float, ...] = _SECONDS
    ) -> Histogram:
        return Histogram(
            f"storycast_{name}_seconds", meaning, labels, buckets=buckets, registry=self._registry
        )

    def register(self, collector: Collector) -> None:
        self._registry.register(collector)

    def timed(self, kind: Kind, work_s: float, canary_s: float) -> None:
        self.trends.worked(kind, work_s)
        self._stage_seconds.labels(kind).observe(work_s)
        self._canary_seconds.labels(kind).observe(canary_s)

    def render(self, status: Status) -> bytes:
        return generate_latest(self._registry) + generate_latest(_Snapshot(status))
