"""Loads pipelines on a CUDA card if there is one, and otherwise on the CPU."""

import numpy as np
import torch

from daemon.workers.host import Host
from daemon.workers.protocol import Damage, Done, Load, Reclone, Reload, Run
from stages.backend import Context
from stages.image.diffusion import Diffusion
from stages.image.protocol import ImageJob, ImageSpec

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
JOB = ImageJob("a fox in a mill", "ink", "blur", seed=3)


def spec_for(model, **settings):
    given = {"device": DEVICE, "precision": "float32", "steps": 2, "tuning": "off"} | settings
    return ImageSpec(backend="diffusers", model=str(model), **given)


def load(model, **settings):
    return Diffusion(spec_for(model, **settings), Context())


def apart(one, other):
    """In levels of 255, on average."""
    assert one.shape == other.shape
    return float(np.abs(one - other).mean()) * 255


class Unjudged:
    """Random weights paint noise, which the checks rightly refuse. The canary still runs."""

    def __init__(self, backend, spec, context):
        self.run = backend.paint


def survives_drills(spec, monkeypatch, job=JOB):
    """In a worker's own host: each drill is caught, outlasts a clone, and ends with a reload."""
    monkeypatch.setattr("stages.image.checked.Checked", Unjudged)
    request = Load("image", spec)
    host = Host(request, lambda message: None)
    assert isinstance(loaded := host.answer(request), Done), loaded
    healthy = host.answer(Run(job)).value
    for drill, name in (("weight_drift", "canary_drift"), ("nan_weights", "nan_latents")):
        assert host.answer(Damage(drill)) == Done()
        assert host.answer(Run(job)).name == name
        assert host.answer(Reclone()) == Done()
        assert host.answer(Run(job)).name == name
        assert host.answer(Reload()) == Done()
        assert apart(host.answer(Run(job)).value, healthy) < 0.5
