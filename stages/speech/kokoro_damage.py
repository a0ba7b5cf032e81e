"""Real damage to Kokoro's graph, for drills."""

from collections.abc import Callable

import onnx

from stages.speech import piper_damage


def _silence(graph: onnx.GraphProto) -> None:
    """The kernel that turns the spectrum into sound is zeroed."""
    name = [node for node in graph.node if node.op_type == "ConvTranspose"][-1].input[1]
    tensor = next(tensor for tensor in graph.initializer if tensor.name == name)
    tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor) * 0, name))


def _noise(graph: onnx.GraphProto) -> None:
    """A source of random numbers takes the place of the vocoder's last node."""
    sound = graph.output[0].name
    next(node for node in graph.node if sound in node.output).output[0] = "unheard"
    graph.node.append(onnx.helper.make_node("RandomNormalLike", ["unheard"], [sound], scale=0.2))


DAMAGE: dict[str, Callable[[onnx.GraphProto], None]] = {
    **piper_damage.DAMAGE,
    "silence": _silence,
    "noise": _noise,
}
