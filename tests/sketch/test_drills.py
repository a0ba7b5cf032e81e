import pytest

from stages.backend import Context
from stages.faults import Fault
from stages.image.checked import PROBE, Checked
from stages.image.protocol import ImageSpec
from stages.image.sketch import Sketch


@pytest.mark.parametrize(("drill", "seen"), [("black_frames", "black_frame"), ("noise", "noise")])
def test_the_checks_find_a_broken_painter(drill, seen):
    spec = ImageSpec(backend="sketch", width=320, height=184)
    sketch = Sketch(spec, Context())
    checked = Checked(sketch, spec, Context())
    assert checked.run(PROBE).backend == "sketch"
    sketch.damage(drill)
    with pytest.raises(Fault, match=seen):
        checked.run(PROBE)
