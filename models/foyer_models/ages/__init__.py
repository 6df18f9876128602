"""The adult-or-child models, one for each Moonshine, and their training. See MODEL_CARD.md."""

from pathlib import Path


def age_model(recogniser: str) -> Path:
    return Path(__file__).with_name(f"{recogniser}.onnx")
