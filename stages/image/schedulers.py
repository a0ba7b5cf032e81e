"""The schedulers that an entry may choose, as diffusers and ComfyUI name them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

SchedulerName = Literal[
    "euler",
    "euler_a",
    "euler_trailing",
    "ddim",
    "dpm++_2m",
    "dpm++_2m_karras",
    "dpm++_2m_sde_karras",
    "unipc",
    "lcm",
]


class Scheduler(NamedTuple):
    comfy_sampler: str
    comfy_scheduler: str
    diffusers_class: str
    settings: Mapping[str, object]


def _dpm(algorithm: str, karras: bool) -> tuple[str, Mapping[str, object]]:
    """All is spelled out, since whatever is not comes from the model's own scheduler."""
    return "DPMSolverMultistepScheduler", {
        "algorithm_type": algorithm,
        "solver_order": 2,
        "solver_type": "midpoint",
        "use_karras_sigmas": karras,
    }


_EVEN = {"use_karras_sigmas": False}
SCHEDULERS: Mapping[SchedulerName, Scheduler] = {
    "euler": Scheduler("euler", "normal", "EulerDiscreteScheduler", _EVEN),
    "euler_a": Scheduler("euler_ancestral", "normal", "EulerAncestralDiscreteScheduler", {}),
    "euler_trailing": Scheduler(
        "euler", "sgm_uniform", "EulerDiscreteScheduler", {**_EVEN, "timestep_spacing": "trailing"}
    ),
    "ddim": Scheduler("ddim", "ddim_uniform", "DDIMScheduler", {"clip_sample": False}),
    "dpm++_2m": Scheduler("dpmpp_2m", "normal", *_dpm("dpmsolver++", False)),
    "dpm++_2m_karras": Scheduler("dpmpp_2m", "karras", *_dpm("dpmsolver++", True)),
    "dpm++_2m_sde_karras": Scheduler("dpmpp_2m_sde", "karras", *_dpm("sde-dpmsolver++", True)),
    "unipc": Scheduler("uni_pc", "normal", "UniPCMultistepScheduler", _EVEN),
    "lcm": Scheduler("lcm", "sgm_uniform", "LCMScheduler", {"clip_sample": False}),
}
