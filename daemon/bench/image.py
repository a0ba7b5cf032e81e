"""What a picture costs, and how the tuned forms compare with the stock diffusers call."""

import time
from statistics import median
from typing import Any

from daemon.bench import sdxs_shape
from daemon.bench.rows import Row
from daemon.config.schema import Config
from daemon.workers.kinds import backend_class, threads_for
from daemon.workers.system import trim_heap
from stages.backend import Canaried, Closing, Context, Tuned
from stages.faults import Cause, Fault
from stages.image.checked import Checked
from stages.image.protocol import ImageSpec
from stages.image.tuned.scenes import TRIAL

_KEY, _WORK, _UNIT = "image.core_s_per_picture", "Picture, with checks and canary", "core-s"


def _in_use(spec: ImageSpec, context: Context, quick: bool, label: str) -> list[Row]:
    kind: Any = backend_class("image", spec.backend)
    notes = [label, "the server's own work is not counted" if spec.url else ""]
    backend = kind(spec, context)
    if isinstance(backend, Tuned) and backend.runtime.untried and not quick:
        if isinstance(backend, Closing):
            backend.close()
        try:
            kind.tune(spec, context)
        except Fault as fault:
            notes.append(fault.detail)
        backend = kind(spec, context)
    if isinstance(backend, Tuned):
        runtime = backend.runtime
        notes += [runtime.name, "not tuned yet" if runtime.untried else runtime.detail]

    checked, whole, canary = Checked(backend, spec, context), [], []
    for job in TRIAL[: 2 if quick else 5]:
        began = time.process_time()
        try:
            checked.run(job)
        except Fault as fault:
            # A refused picture was as much work, and random weights paint no other.
            if not fault.rejected and fault.cause is not Cause.FILTERED:
                raise
        painted = time.process_time()
        if isinstance(backend, Canaried):
            backend.canary()
            canary.append(time.process_time() - painted)
        trim_heap()
        whole.append(time.process_time() - began)
    if isinstance(backend, Closing):
        backend.close()

    # The first picture also compiles the kernels.
    core_s = median(whole[1:])
    rows = [Row(_KEY, _WORK, _UNIT, core_s, note="; ".join(filter(None, notes)))]
    if canary:
        share = 100 * median(canary[1:]) / core_s
        rows.append(
            Row("image.canary_share", "Picture: the canary", "%", share, limit=5, note=label)
        )
    return rows


def measure(config: Config, quick: bool) -> list[Row]:
    spec, label = config.models.image[0], ""
    context = Context(threads_for("image", spec))
    if sdxs_shape.stands_in(spec, quick):
        spec, label = sdxs_shape.in_place_of(spec), sdxs_shape.LABEL
    rows = _in_use(spec, context, quick, label)
    if spec.backend == "diffusers" and not quick:
        from daemon.bench.image_peer import against_stock

        rows += against_stock(spec, context, label)
    return rows
