"""What the drills must do to any local voice."""

import pytest

from stages.backend import Context
from stages.runtime.canary import check_canary
from stages.speech.checked import PROBE, Checked
from tests.remote.servers import fault_of


def assert_damage_outlives_a_reclone(broken, spec, recorded):
    checked = Checked(broken, spec, Context())
    for fault in ("silence", "noise", "weight_drift"):
        broken.damage(fault)
        broken.reclone()
        assert fault_of(check_canary, broken.canary(), recorded).name == "canary_drift"
        if fault == "weight_drift":
            assert checked.run(PROBE).words
        else:
            assert fault_of(checked.run, PROBE).name == fault
    with pytest.raises(ValueError, match="black_frames"):
        broken.damage("black_frames")
