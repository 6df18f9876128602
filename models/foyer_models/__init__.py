"""Training, ONNX export and the pinned list of pretrained models."""
