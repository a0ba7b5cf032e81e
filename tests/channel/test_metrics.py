import re
from contextlib import closing

import yaml
from prometheus_client.parser import text_string_to_metric_families

from daemon.api.status import ChannelStatus, ModelStatus, Status
from daemon.observe.metrics import Metrics
from daemon.store.metrics import StoreMetrics
from daemon.store.store import Store
from rigs.network import ROOT
from stages.outputs.protocol import OutputStatus


async def test_the_example_alerts_use_metrics_that_exist(tmp_path):
    channel = ChannelStatus(44.1, 12, 1.5, 2, outputs=(OutputStatus("rtmp", "retrying"),))
    status = Status("degraded", {"text": ModelStatus("down", "a", None, 3)}, {"main": channel})
    metrics = Metrics()
    with closing(Store(tmp_path)) as store:
        metrics.register(StoreMetrics(store))
        families = text_string_to_metric_families(metrics.render(status).decode())
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }
    assert values["storycast_dead_air_seconds_total", "main"] == 1.5
    assert values["storycast_model_state", "text", "down"] == 1
    assert values["storycast_output_live", "main", "0"] == 0
    rules = yaml.safe_load((ROOT / "examples/alerts.yml").read_text())["groups"][0]["rules"]
    used = {name for rule in rules for name in re.findall(r"storycast_\w+", rule["expr"])}
    assert len(used) > 4
    assert used <= {key[0] for key in values}
