"""Writes an ONNX graph whose matrix products are in 8-bit integers.

A few features of a language model are far larger than the rest, and rounding to their scale wipes
the others out. So inputs and weights are first turned by a Hadamard matrix, which spreads each
feature over its neighbours and leaves the product as it was. Each token gets a scale of its own
and integer sums are exact, so a token's result does not depend on what is computed beside it.
"""

import io
import math
from typing import Any, BinaryIO

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from stages.backend import Floats
from stages.text.local.tuned.layout import WEIGHTS, Matrix

_LARGEST_TURN = 64
_ALIGNMENT = 64
_COLUMNS_AT_ONCE = 256
_EXTRA = "com.microsoft"
_EXTRA_OPERATORS = ("GroupQueryAttention", "MatMulIntegerToFloat", "QuickGelu")


def weight_levels() -> int:
    """The largest weight that this processor sums exactly.

    Without VNNI, x86 adds pairs of products in 16 bits and clips them, so weights give up a bit.
    """
    size = 64
    graph = Graph(io.BytesIO(), 127)
    inputs = graph.input("inputs", np.uint8, size, size)
    weights = graph.constant(np.full((size, size), 127, np.int8))
    sums = graph("MatMulInteger", inputs, weights)
    graph.node("Cast", [sums], [graph.output("sums")], to=TensorProto.FLOAT)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.serialized(), options, ["CPUExecutionProvider"])
    [found] = session.run(None, {inputs: np.full((size, size), 255, np.uint8)})
    return 127 if (found == size * 255 * 127).all() else 63


def _hadamard(size: int) -> Floats:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(math.sqrt(size))


def _quantize(weight: Floats, turn: Floats, levels: int) -> tuple[NDArray[np.int8], Floats]:
    """Return the turned weights with one column for each output, and each column's scale."""
    integers, scales = np.empty(weight.shape[::-1], np.int8), np.empty(len(weight), np.float32)
    for start in range(0, len(weight), _COLUMNS_AT_ONCE):
        part = slice(start, start + _COLUMNS_AT_ONCE)
        turned = (weight[part].reshape(-1, len(turn)) @ turn).reshape(-1, weight.shape[1])
        scales[part] = np.maximum(np.abs(turned).max(axis=1), 1e-30) / levels
        integers[:, part] = np.rint(turned / scales[part, None]).T
    return integers, scales


class Graph:
    def __init__(self, weights: BinaryIO, levels: int) -> None:
        self._levels = levels
        self.matrices: list[Matrix] = []
        self._weights = weights
        self._nodes: list[Any] = []
        self._tensors: list[Any] = []
        self._constants: dict[object, str] = {}
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str) -> str:
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = f"constant{len(self._constants)}"
            self._tensors.append(numpy_helper.from_array(array, self._constants[key]))
        return self._constants[key]

    def _store(self, name: str, array: NDArray[Any]) -> int:
        """Outside the graph, which cannot pass 2 GB. Return the offset."""
        self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
        offset = self._weights.tell()
        self._weights.write(array.data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL
        )
        for key, value in {"location": WEIGHTS, "offset": offset, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._tensors.append(tensor)
        return offset

    def name(self) -> str:
        """For the first result of the next node."""
        return f"value{len(self._nodes)}"

    def node(self, operator: str, inputs: list[str], outputs: list[str], **attributes: Any) -> None:
        domain = _EXTRA if operator in _EXTRA_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))

    def __call__(self, operator: str, *inputs: str, **attributes: Any) -> str:
        result = self.name()
        self.node(operator, [*inputs], [result], **attributes)
        return result

    def split(self, value: str, *sizes: int) -> list[str]:
        parts = [f"{self.name()}.{index}" for index in range(len(sizes))]
        self.node("Split", [value, self.constant(sizes)], parts, axis=-1)
        return parts

    def regroup(self, value: str, width: int) -> str:
        """Keep the batch axis, and cut the rest into rows of this width."""
        return self("Reshape", value, self.constant([0, -1, width]))

    def linear(self, value: str, weight: Floats, bias: Floats | None) -> str:
        columns, rows = weight.shape
        turn = _hadamard(math.gcd(rows, _LARGEST_TURN))
        integers, scales = _quantize(weight, turn, self._levels)
        name = f"matrix{len(self.matrices)}"
        offset = self._store(name, integers)
        self._store(f"{name}.scales", scales)
        self.matrices.append(Matrix(name, offset, rows, columns))

        turned = self("MatMul", self.regroup(value, len(turn)), self.constant(turn))
        value = self.regroup(turned, rows)
        peak = self("ReduceMax", self("Abs", value), self.constant([-1]))
        step, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        rounded = self("QuantizeLinear", self("Div", value, peak), step, zero)
        product = self("MatMulIntegerToFloat", rounded, name, step, f"{name}.scales", zero)
        product = self("Mul", product, peak)
        return product if bias is None else self("Add", product, self.constant(bias))

    def serialized(self) -> bytes:
        graph = helper.make_graph(self._nodes, "text", self._inputs, self._outputs, self._tensors)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_EXTRA, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())
