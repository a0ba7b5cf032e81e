"""All that we use of torch's private or undocumented names: its oneDNN kernels.

torch's public way to them is `torch.compile`, which needs a C++ compiler at run time. Each is
looked up when it is called, because a build of torch may lack it.
"""

from typing import Any, cast

import torch
from torch import Tensor

_FLOAT, _INT8 = torch.ops.mkldnn, torch.ops.onednn


def pack_convolution(*args: Any) -> Tensor:
    return cast(Tensor, _FLOAT._reorder_convolution_weight(*args))


def pack_linear(*args: Any) -> Tensor:
    return cast(Tensor, _FLOAT._reorder_linear_weight(*args))


def convolution(*args: Any) -> Tensor:
    return cast(Tensor, _FLOAT._convolution_pointwise.default(*args))


def linear(*args: Any) -> Tensor:
    return cast(Tensor, _FLOAT._linear_pointwise.default(*args))


def pack_int8_convolution(*args: Any) -> Tensor:
    return cast(Tensor, _INT8.qconv_prepack(*args))


def pack_int8_linear(*args: Any) -> Tensor:
    return cast(Tensor, _INT8.qlinear_prepack(*args))


def int8_convolution(*args: Any) -> Tensor:
    return cast(Tensor, _INT8.qconv_pointwise.default(*args))


def int8_linear(*args: Any) -> Tensor:
    return cast(Tensor, _INT8.qlinear_pointwise.default(*args))
