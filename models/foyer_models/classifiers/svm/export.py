"""Exports the machines and their sigmoids as one ONNX graph, through a converter registered with skl2onnx.

The stock converter knows neither the normalised kernel nor shared support vectors: it would store a dense copy of
them for every class.
"""

from typing import Any

import numpy as np
import skl2onnx
from onnx import helper
from scipy import sparse
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator

from foyer_models.classifiers.svm.machines import Machines, Matrix
from foyer_models.classifiers.svm.platt import Sigmoids

OPSET = 18


class BagOfWordsSvm(BaseEstimator):  # type: ignore[misc]
    def __init__(self, machines: Machines, sigmoids: Sigmoids) -> None:
        self.machines = machines
        self.sigmoids = sigmoids

    def predict_proba(self, counts: sparse.csr_array) -> Matrix:
        return self.sigmoids.probabilities(self.machines.decisions(counts))

    def to_onnx(self) -> bytes:
        """The graph takes one text's word counts, and gives a probability for each class."""
        inputs = [("counts", FloatTensorType([len(self.machines.idf)]))]
        graph = skl2onnx.convert_sklearn(self, "svm", inputs, target_opset=OPSET)
        return bytes(graph.SerializeToString())


class _Graph:
    """Writes nodes into skl2onnx's container. An operand is a node's name, or an array to store."""

    def __init__(self, scope: Any, container: Any) -> None:
        self._scope = scope
        self._container = container

    def node(self, operation: str, *operands: str | np.ndarray, output: str | None = None, **attributes: object) -> str:
        names = [operand if isinstance(operand, str) else self._store(operand) for operand in operands]
        output = output or self._scope.get_unique_variable_name(operation.lower())
        name = self._scope.get_unique_operator_name(operation)
        self._container.add_node(operation, names, output, op_version=OPSET, name=name, **attributes)
        return output

    def times(self, matrix: sparse.csr_array, vector: str) -> str:
        """A sparse matrix times a vector, which ONNX has no operator for."""
        entries = matrix.tocoo()
        terms = self.node("Mul", self.node("GatherElements", vector, entries.col.astype(np.int32)), entries.data)
        zeros = np.zeros(matrix.shape[0])
        return self.node("ScatterElements", zeros, entries.row.astype(np.int32), terms, reduction="add")

    def _store(self, values: np.ndarray) -> str:
        values = values.astype(np.float32) if values.dtype == np.float64 else values
        name: str = self._scope.get_unique_variable_name("stored")
        self._container.add_initializer(name, helper.np_dtype_to_tensor_dtype(values.dtype), values.shape, values)
        return name


def _shape(operator: Any) -> None:
    operator.outputs[0].type = FloatTensorType([len(operator.raw_operator.machines.intercepts)])


def _convert(scope: Any, operator: Any, container: Any) -> None:
    machines, sigmoids = operator.raw_operator.machines, operator.raw_operator.sigmoids
    graph = _Graph(scope, container)
    weighted = graph.node("Mul", operator.inputs[0].full_name, machines.idf)
    unit = graph.node("LpNormalization", graph.node("Concat", weighted, np.ones(1), axis=0), axis=0, p=2)
    kernel = graph.node("Pow", graph.times(machines.support_vectors, unit), np.array([float(machines.degree)]))
    # The sigmoids are folded in here, in double precision: with a small C, the intercept would swamp a float's digits.
    scaled = graph.times(sparse.diags_array(sigmoids.slopes) @ machines.duals, kernel)
    logits = graph.node("Add", scaled, machines.intercepts * sigmoids.slopes + sigmoids.offsets)
    # Not Sigmoid, whose fast approximation rounds small probabilities to equal values.
    odds_against = graph.node("Exp", graph.node("Neg", logits))
    graph.node("Reciprocal", graph.node("Add", odds_against, np.ones(1)), output=operator.outputs[0].full_name)


skl2onnx.update_registered_converter(BagOfWordsSvm, "FoyerBagOfWordsSvm", _shape, _convert)
