"""The published models in the form that the kiosk runs, each exported once.

The exporters are imported only when the cache lacks a model, since onnx holds up every thread for 0.4 s as it loads.
"""

from collections.abc import Iterable
from pathlib import Path

from foyer.core.bundle import checksum
from foyer.core.encoder import ONNX, OnnxEncoder
from foyer.core.model_info import ModelInfo
from foyer_models.accents import SHARES, adapter_file, changes_to
from foyer_models.cache import cached
from foyer_models.pretrained.catalogue import catalogue, encoder_key, encoder_spec

FOR_SEARCH, FOR_TUNING, MULTILINGUAL = "minilm", "minilm-l12", "minilm-multilingual"
WHISPER = "whisper-base"
MOONSHINE_RECIPE, WHISPER_RECIPE = 3, 1  # raise one when its graphs change, so that cached ones are not reused


def frozen_encoder(name: str = FOR_SEARCH) -> Path:
    """A folder with the encoder as published."""

    def export(folder: Path) -> None:
        from foyer_models.classifiers.encoder.export import export_encoder, load_encoder

        export_encoder(name, *load_encoder(name), folder)

    return cached("frozen-encoder", encoder_key(name), export)


def encoder_info(name: str) -> ModelInfo:
    """For a bundle's copy of that encoder, tuned or as published."""
    return ModelInfo(ONNX, OnnxEncoder.FORMAT, encoder_spec(name).languages)


def exported_moonshine(name: str) -> Path:
    """A folder for `Moonshine`; the name is "moonshine" or "moonshine-base"."""

    def export(folder: Path) -> None:
        from foyer_models.recognisers.moonshine.export import export_moonshine

        export_moonshine(name, changes_to(name), folder)

    inputs = MOONSHINE_RECIPE, catalogue()[name], checksum(adapter_file(name)), SHARES[name]
    return cached("moonshine", inputs, export, prune=True)


def exported_whisper(codes: Iterable[str]) -> Path:
    """A folder for `Whisper`, which tells these languages apart and writes those that are not English."""
    wanted = sorted(codes)

    def export(folder: Path) -> None:
        from foyer_models.recognisers.whisper.export import export_whisper

        export_whisper(WHISPER, wanted, folder)

    return cached("whisper", (WHISPER_RECIPE, catalogue()[WHISPER], wanted), export, prune=True)
