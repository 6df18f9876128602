"""The adult-or-child model, and its training. See MODEL_CARD.md."""

from pathlib import Path

AGE_MODEL = Path(__file__).with_name("moonshine.onnx")
