"""The page offers a drill only where the backend has it."""

import pytest

from daemon.api.drills import DRILLS, drills_for
from daemon.workers.kinds import backend_class
from stages.backend import Context
from stages.image.protocol import ImageSpec
from stages.image.sketch import Sketch

OF_THE_WORKER = ["hang", "crash", "leak"]


@pytest.mark.parametrize(
    ("kind", "backend"),
    [("text", "openai"), ("image", "openai"), ("speech", "openai"), ("image", "automatic1111")],
)
def test_a_server_has_only_the_workers_drills(kind, backend):
    assert not hasattr(backend_class(kind, backend), "damage")
    assert drills_for(kind, backend) == OF_THE_WORKER


def test_the_sketch_painter_is_offered_those_that_it_takes():
    def takes(fault):
        try:
            Sketch(ImageSpec(backend="sketch"), Context()).damage(fault)
        except ValueError:
            return False
        return True

    assert drills_for("image", "sketch") == [*filter(takes, DRILLS), *OF_THE_WORKER]
