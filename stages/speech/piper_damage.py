"""Real damage to a voice's graph, for drills."""

from collections.abc import Callable

import numpy as np
import onnx


def _weights(graph: onnx.GraphProto) -> list[onnx.TensorProto]:
    """The kernels of the convolutions, in the order in which they run."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    names = (node.input[1] for node in graph.node if node.op_type == "Conv")
    return [stored[name] for name in names if name in stored]


def _scale(tensor: onnx.TensorProto, mean: float, spread: float) -> None:
    values = onnx.numpy_helper.to_array(tensor)
    factors = np.random.default_rng(0).normal(mean, spread, values.shape).astype(values.dtype)
    tensor.CopyFrom(onnx.numpy_helper.from_array(values * factors, tensor.name))


def _silence(graph: onnx.GraphProto) -> None:
    _scale(_weights(graph)[-1], 0, 0)


def _weight_drift(graph: onnx.GraphProto) -> None:
    weights = _weights(graph)
    _scale(weights[len(weights) * 3 // 4], 1, 0.2)


def _noise(graph: onnx.GraphProto) -> None:
    """The vocoder's last node turns into a source of random numbers."""
    node = [node for node in graph.node if node.op_type == "Tanh"][-1]
    node.op_type = "RandomNormalLike"
    node.attribute.append(onnx.helper.make_attribute("scale", 0.2))


DAMAGE: dict[str, Callable[[onnx.GraphProto], None]] = {
    "silence": _silence,
    "noise": _noise,
    "weight_drift": _weight_drift,
}
