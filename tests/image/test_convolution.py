import pytest
import torch

from stages.image.diffusion_clone import _convolve_few_cells


@pytest.mark.parametrize("options", [{"padding": 1}, {"stride": 2, "padding": 1}, {"groups": 2}])
def test_the_canary_s_shortcut_is_the_same_convolution(options):
    torch.manual_seed(0)
    layer, cells = torch.nn.Conv2d(4, 6, 3, **options), torch.randn(2, 4, 8, 8)
    torch.testing.assert_close(_convolve_few_cells(layer, cells), layer(cells))
