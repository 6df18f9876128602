"""What every stage shares: the values that pass between them, events, errors, bundles, files and ONNX."""
