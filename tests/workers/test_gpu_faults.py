"""What only a GPU would show, as scripted faults."""

from itertools import cycle

import numpy as np
import pytest
import torch

from daemon.config.load import load_config
from daemon.doctor import device as doctor
from daemon.doctor.entries import entries
from daemon.workers.host import Host
from daemon.workers.protocol import Done, Load, Reload, Verify
from stages.runtime.devices import pick_device
from stages.text.protocol import TextSpec
from tests.workers.backends import Scripted
from tests.workers.test_process import job, worker


@pytest.mark.parametrize(
    ("working", "picked"), [([], "cpu"), (["cuda:1"], "cuda:1"), (["cuda:0", "cuda:1"], "cuda:0")]
)
def test_auto_takes_the_first_card_that_computes_and_doctor_agrees(
    working, picked, monkeypatch, caplog
):
    real = torch.ones

    def ones(*shape, device):
        if device not in (*working, "cpu"):
            raise RuntimeError("CUDA error: no kernel image is available\nmore lines")
        return real(*shape)

    class Card:
        name, total_memory = "card", 8 * 10**9

    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: Card)
    assert str(pick_device(TextSpec(backend="transformers"))) == picked
    assert ("no kernel image" in caplog.text) == (picked != "cuda:0")

    found = doctor._try_torch()
    auto, asking = (
        [each for each in entries(load_config(None, settings)) if each.uses_torch]
        for settings in ([], ["models.text.0.device=cuda:0"])
    )
    index = doctor.gpu_index(auto[0], found)
    assert ("cpu" if index is None else f"cuda:{index}") == picked
    levels = [each.level for each in doctor.check_device(auto, found, True)]
    assert levels == ["ok"] + ["warn"] * (2 - len(working))
    refused = any(each.level == "fail" for each in doctor.check_device(asking, found, True))
    assert refused == (picked != "cuda:0")


class Jittery(Scripted):
    """Its kernels add in any order, so one logit varies by a step of bfloat16."""

    def __init__(self, spec, context):
        super().__init__(spec, context)
        self.jitter = cycle([0, spec.options["step"]])

    def canary(self):
        return self.weights + np.eye(8)[7] * next(self.jitter)


@pytest.mark.parametrize(("step", "damage"), [(0, 0.01), (1 / 32, 0.5), (5, None)])
def test_the_canary_allows_what_it_varied_by_at_load_and_little_more(step, damage):
    load = Load("text", TextSpec(backend=f"{__name__}:Jittery", options={"step": step}))
    host = Host(load, len)
    if damage is None:
        assert host.answer(load).name == "canary_drift"
        return
    assert all(isinstance(host.answer(each), Done) for each in (load, *[Verify()] * 4))
    host._backend.weights[0] += damage
    assert host.answer(Verify()).name == "canary_drift"


async def test_weights_may_pass_through_memory_during_a_reload():
    async with worker("tests.workers.backends:Staging") as launched:
        launched._limits.memory_bytes = 250 * 2**20
        await launched.call(Reload())
        await launched.call(job())
        assert launched.death is None
