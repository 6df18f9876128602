"""The `model.json` in a model's folder, which says what runs the files beside it."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from foyer.core.errors import FoyerError

MODEL_INFO = "model.json"


@dataclass(frozen=True)
class ModelInfo:
    engine: str
    format: int  # of the folder's files; each engine counts its own
    languages: tuple[str, ...]


def open_engine(folder: Path, engines: Mapping[str, str], unlabelled: str) -> Any:
    """Opens a model with its engine's class, which takes the folder and states the newest `FORMAT` that it reads.

    `engines` gives each as "module:Class", so only the one in use is imported. A format 1 bundle has no `model.json`,
    and its engine is `unlabelled`.
    """
    path = folder / MODEL_INFO
    try:
        info = msgspec.json.decode(path.read_bytes(), type=ModelInfo)
    except FileNotFoundError:
        info = ModelInfo(unlabelled, 1, ("en",))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FoyerError(f"{path}: malformed ({error}); build or copy the bundle again") from error
    if info.engine not in engines:
        raise FoyerError(f"{folder}: the model needs the engine {info.engine!r}, which this Foyer lacks; upgrade Foyer")
    engine = pkgutil.resolve_name(engines[info.engine])
    if info.format > engine.FORMAT:
        raise FoyerError(
            f"{folder}: the model has format {info.format}, newer than this Foyer reads ({engine.FORMAT}); "
            "upgrade Foyer"
        )
    return engine(folder)
