"""Exports a scikit-learn classifier as ONNX, with an output called `probabilities`."""

from pathlib import Path

from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator


def export_classifier(classifier: BaseEstimator, input_name: str, path: Path) -> None:
    inputs = [(input_name, FloatTensorType([None, classifier.n_features_in_]))]
    model = convert_sklearn(classifier, path.stem, inputs, options={"zipmap": False}, target_opset=17)
    path.write_bytes(model.SerializeToString())
