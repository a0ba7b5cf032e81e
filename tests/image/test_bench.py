from daemon.bench import sdxs_shape
from daemon.bench.image import measure
from daemon.bench.sdxs_load import SdxsLoad
from daemon.config.schema import Config
from stages.backend import Context
from stages.image.checked import PROBE, Checked
from stages.image.protocol import ImageSpec
from stages.runtime.tuning import cache_folder
from tests.image.pipelines import TRAINED
from tests.remote.servers import fault_of


def rows(quick, **spec):
    config = Config.model_validate({"models": {"image": [{"backend": "diffusers", **spec}]}})
    return {row.key: row for row in measure(config, quick)}


def test_the_configured_model_is_tuned_and_measured_beside_the_stock_call():
    measured = rows(False, model=str(TRAINED), device="cpu", threads=1)
    assert any(cache_folder().glob("*/verdict.json"))
    assert measured["image.core_s_per_picture"].ours > 0
    assert measured["image.exact_vs_stock"].gain > 0
    assert measured["image.int8_vs_stock"].gain > 0
    assert measured["image.exact_levels"].ours < 0.1 < measured["image.int8_levels"].ours < 8
    assert not any("RANDOM" in row.note for row in measured.values())


def test_a_quick_run_builds_nothing_and_labels_the_stand_in():
    assert "storycast fetch" in fault_of(lambda: rows(True, model="nobody/nothing")).detail
    assert not cache_folder().parent.exists()

    sdxs_shape.folder().parent.mkdir()
    sdxs_shape.folder().symlink_to(TRAINED)
    measured = rows(True, model="nobody/nothing", threads=1)
    assert all(row.ours and "RANDOM WEIGHTS" in row.note for row in measured.values())
    assert not cache_folder().exists()


def test_the_load_backend_does_the_model_s_work_and_airs_a_sketch():
    spec, steps = ImageSpec(backend="load"), []
    assert "storycast bench" in fault_of(SdxsLoad, spec, Context()).detail
    sdxs_shape.folder().parent.mkdir()
    sdxs_shape.folder().symlink_to(TRAINED)
    load = SdxsLoad(spec, Context(progress=steps.append))
    assert (load.runtime.untried, SdxsLoad.verdict(spec)) == (True, None)
    steps.clear()
    assert Checked(load, spec, Context()).run(PROBE).jpeg
    assert steps == ["took a step"]


def test_another_backend_is_measured_alone():
    assert [*rows(False, backend="sketch", width=64, height=64)] == ["image.core_s_per_picture"]
