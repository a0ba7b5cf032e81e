"""Inside a worker: holds one backend, and lets no result out before a later canary has passed."""

import gc
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from daemon.workers import sabotage
from daemon.workers.kinds import backend_class, threads_for
from daemon.workers.protocol import (
    Abilities,
    Damage,
    Done,
    Load,
    Reclone,
    Reload,
    Request,
    Run,
    RunBatch,
    Verify,
)
from daemon.workers.system import trim_heap
from stages.backend import (
    Batching,
    Canaried,
    Cloning,
    Closing,
    Context,
    Drillable,
    Floats,
    Reloading,
    Runtime,
    Tuned,
)
from stages.faults import Cause, Fault
from stages.runtime.canary import TOLERANCE, check_canary, tolerance_for
from stages.runtime.plugins import import_named

_CANARY_REPEATS = 2


class Host:
    def __init__(self, load: Load, progress: Callable[[str], None]) -> None:
        self._load = load
        threads = threads_for(load.kind, load.spec)
        self._context = Context(threads, load.safe_precision, progress, load.reference)
        self._backend: Any = None
        self._checked: Any = None
        self._recorded: Floats | None = None
        self._tolerance = TOLERANCE
        self._before_job: Callable[[], None] | None = None

    def answer(self, request: Request) -> Done | Fault:
        try:
            return self._carry_out(request)
        except Fault as fault:
            return self._detached(fault)
        except MemoryError:
            return Fault("out_of_memory", "the worker ran out of memory", Cause.PROCESS)
        except Exception as error:
            detail = self._scrub(f"{type(error).__name__}: {error}")[:500]
            if isinstance(request, Load | Reload):
                return Fault("load_failed", detail, Cause.UNAVAILABLE)
            if "CUDA error" in detail or "device-side assert" in detail:
                return Fault("device_error", detail, Cause.PROCESS)
            return Fault("exception", detail)

    def _carry_out(self, request: Request) -> Done:
        match request:
            case Run(job):
                return self._run(lambda: self._checked.run(job))
            case RunBatch(jobs):
                return self._run(lambda: self._run_batch(jobs))
            case Load(tune=True):
                return Done(self._tune())
            case Load(measure=True):
                speed = import_named("stages.text.timing:measure")(request.spec, self._context)
                return Done(Abilities(clones=False, has_canary=False, speed=speed))
            case Load():
                self._build()
                if request.probe:
                    self._verify()
                return Done(self._abilities())
            case Verify(as_job=True):
                self._run(self._verify)
            case Verify():
                self._verify()
            case Reclone():
                self._backend.reclone()
                self._wrap()
            case Reload():
                self._reload()
            case Damage(fault):
                self._damage(fault)
        return Done()

    def _tune(self) -> Abilities:
        """The runtime in the answer stands for the verdict."""
        spec = self._load.spec
        verdict = backend_class(self._load.kind, spec.backend).tune(spec, self._context)
        runtime = Runtime(verdict.runtime or "", bool(verdict.runtime), detail=verdict.detail)
        return Abilities(clones=False, has_canary=False, runtime=runtime)

    def _abilities(self) -> Abilities:
        backend = self._backend
        batches = isinstance(backend, Batching) and hasattr(self._checked, "run_batch")
        return Abilities(
            clones=isinstance(backend, Cloning),
            has_canary=isinstance(backend, Canaried),
            runtime=backend.runtime if isinstance(backend, Tuned) else None,
            batch_size=backend.batch_size if batches else 1,
            job_bytes=getattr(backend, "job_bytes", 0),
        )

    def _wrap(self) -> None:
        checked = import_named(f"stages.{self._load.kind}.checked:Checked")
        self._checked = checked(self._backend, self._load.spec, self._context)

    def _build(self) -> None:
        spec = self._load.spec
        self._context.progress(f"loading {spec.model or spec.backend}")
        self._backend = backend_class(self._load.kind, spec.backend)(spec, self._context)
        self._wrap()
        # The first record stands for the life of the process: a reload must match it too.
        if self._recorded is None and isinstance(self._backend, Canaried):
            self._recorded = self._canary()
            repeats = [self._canary() for _ in range(_CANARY_REPEATS)]
            self._tolerance = tolerance_for(self._recorded, repeats)
        self._context.progress(f"checking {spec.model or spec.backend}")

    def _reload(self) -> None:
        if isinstance(self._backend, Reloading):
            self._backend.reload()
            self._wrap()
        else:
            if isinstance(self._backend, Closing):
                self._backend.close()
            # The damaged model goes first: there may be no room for two.
            self._backend = self._checked = None
            gc.collect()
            self._build()
        trim_heap()

    def _canary(self) -> Floats:
        return np.array(self._backend.canary(), dtype=np.float32)

    def _check_canary(self) -> None:
        if self._recorded is not None:
            check_canary(self._canary(), self._recorded, self._tolerance)

    def _verify(self) -> None:
        self._check_canary()
        try:
            self._checked.run(import_named(f"stages.{self._load.kind}.checked:PROBE"))
        except Fault as fault:
            if fault.cause is not Cause.FILTERED:
                raise

    def _run(self, work: Callable[[], object]) -> Done:
        if self._before_job:
            self._before_job()
        began = time.monotonic()
        value = work()
        worked = time.monotonic()
        self._check_canary()
        done = Done(value, worked - began, time.monotonic() - worked)
        trim_heap()
        return done

    def _run_batch(self, jobs: tuple[object, ...]) -> list[object]:
        results = self._checked.run_batch(jobs)
        return [self._detached(each) if isinstance(each, Fault) else each for each in results]

    def _detached(self, fault: Fault) -> Fault:
        """A copy, so that the traceback does not keep a damaged model's tensors alive."""
        copy = Fault(fault.name, self._scrub(fault.detail), fault.cause, fault.retry_after_s)
        copy.rejected = fault.rejected
        return copy

    def _damage(self, fault: str) -> None:
        if fault == "hang":
            self._before_job = sabotage.deadlock
        elif fault == "crash":
            self._before_job = sabotage.abort
        elif fault == "leak":
            sabotage.start_leaking()
        else:
            try:
                if not isinstance(self._backend, Drillable):
                    raise ValueError("it has no weights here")
                self._backend.damage(fault)
            except ValueError as error:
                detail = f"the {self._load.spec.backend} backend has no {fault} drill: {error}"
                raise Fault("no_such_drill", detail, Cause.INPUT) from None

    def _scrub(self, text: str) -> str:
        """A backend of the user's own may put anything in its exceptions."""
        spec = self._load.spec
        url = urlsplit(spec.url.get_secret_value() if spec.url else "")
        for secret in (spec.api_key and spec.api_key.get_secret_value(), url.password, url.query):
            if secret:
                text = text.replace(secret, "***")
        return text
