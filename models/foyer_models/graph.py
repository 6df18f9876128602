"""Writes ONNX graphs a node at a time, with int8 weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Weights = NDArray[np.float32]
Value = str | NDArray[Any]  # the name of a tensor, or a constant

# On x86 without VNNI, onnxruntime's int8 products overflow unless weights keep to 7 bits.
WEIGHT_LIMIT = 64
TO_THE_END = 2**62
RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu", "QuickGelu", "RotaryEmbedding"}


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


def quantise(weights: Weights, axis: int, limit: int) -> tuple[NDArray[np.int8], Weights]:
    scale = np.maximum(np.abs(weights).max(axis=axis, keepdims=True), 1e-8).astype(np.float32) / np.float32(limit)
    return np.round(weights / scale).astype(np.int8), scale


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []
        self._outputs: list[Any] = []

    def input(self, name: str, kind: type[np.generic], shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape))
        return name

    def output(self, name: str, value: str, kind: type[np.generic] = np.float32) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None))

    def __call__(self, operator: str, *inputs: Value, **attributes: object) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: object) -> list[str]:
        outputs = [f"{operator}{len(self._nodes)}.{index}" for index in range(count)]
        domain = "com.microsoft" if operator in RUNTIME_OPERATORS else ""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def dense(self, value: str, weights: Weights, bias: Weights | None = None) -> str:
        """`value @ weights + bias` in int8, with a scale for each output."""
        levels, scale = quantise(weights, axis=0, limit=WEIGHT_LIMIT)
        rest: tuple[Value, ...] = () if bias is None else ("", bias)  # the gap is for a zero point
        return self("DynamicQuantizeMatMul", value, levels, scale[0], *rest)

    def look_up(self, table: Weights, rows: str) -> str:
        """Rows of an int8 table."""
        levels, scale = quantise(table, axis=1, limit=127)
        return self("Mul", self("Cast", self("Gather", levels, rows), to=1), self("Gather", scale, rows))

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def unrolled(graph: Graph, state: str, kernel: Weights, stride: int) -> tuple[str, Weights]:
    """A convolution as the two sides of a matrix product, which has faster kernels."""
    width = kernel.shape[2]
    taps = [
        graph("Slice", state, ints(tap), ints(tap + 1 - width or TO_THE_END), ints(1), ints(stride))
        for tap in range(width)
    ]
    return graph("Concat", *taps, axis=-1), np.vstack(list(kernel.transpose(2, 1, 0)))
