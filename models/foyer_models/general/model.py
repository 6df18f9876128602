"""The committed general model: a small change to the published encoder, and what was trained on the result."""

from pathlib import Path

import msgspec
import numpy as np

from foyer.core.bundle import checksum
from foyer.language.language import Language
from foyer.understanding.danger import WORD_MODEL
from foyer.understanding.model_data import Thresholds
from foyer.understanding.scorers.general import Floats
from foyer_models.cache import cached
from foyer_models.general.library import DATA
from foyer_models.general.summary import LibrarySummary, summarise
from foyer_models.pretrained.catalogue import encoder_key
from foyer_models.pretrained.exported import FOR_TUNING, MULTILINGUAL
from foyer_models.vectors import Embed, KeptVectors

MODEL = Path(__file__).with_name("model")
MULTILINGUAL_MODEL = MODEL / "multilingual"  # it puts any language into the English encoder's space
ADAPTER, NEED_VECTORS = "adapter.npz", MODEL / "needs.npy"
SUMMARY_RECIPE = 2
VECTOR_SCALE = 400  # a unit vector's values, as int8
THRESHOLDS = Thresholds(answer=0.7, ask_back=0.25)


def model_folder(multilingual: bool) -> Path:
    return MULTILINGUAL_MODEL if multilingual else MODEL


def word_detector(language: Language) -> Path:
    """A language into which no emergencies have been translated has none."""
    return MODEL / WORD_MODEL if language.code == "en" else MULTILINGUAL_MODEL / f"{language.code}.{WORD_MODEL}"


def adapted_weights(multilingual: bool) -> tuple[dict[str, Floats], list[dict[str, Floats]]]:
    """The encoder's embeddings and layers."""
    from foyer_models.classifiers.encoder.export import PROJECTION, load_encoder

    embeddings, layers = load_encoder(MULTILINGUAL if multilingual else FOR_TUNING)
    with np.load(model_folder(multilingual) / ADAPTER, allow_pickle=False) as stored:
        changes = {name: stored[name] for name in stored}
    if PROJECTION in changes:
        embeddings[PROJECTION] = changes[PROJECTION].astype(np.float32)
    for number, layer in enumerate(layers):
        for name in layer:
            if name in changes:
                layer[name] = layer[name] + changes[name][number]
            else:  # a matrix, as the product of two thin ones
                left, scales, right = (changes[f"{name}.{part}"][number] for part in ("left", "scales", "right"))
                layer[name] = layer[name] + (left * scales) @ right.astype(np.float32)
    return embeddings, layers


def general_encoder(multilingual: bool = False) -> Path:
    """A folder with the adapted encoder."""
    encoder, adapter = MULTILINGUAL if multilingual else FOR_TUNING, model_folder(multilingual) / ADAPTER

    def export(folder: Path) -> None:
        from foyer_models.classifiers.encoder.export import export_encoder

        export_encoder(encoder, *adapted_weights(multilingual), folder)

    return cached("general-encoder", (encoder_key(encoder), checksum(adapter)), export, prune=True)


def general_embedder(multilingual: bool = False) -> Embed:
    return KeptVectors(general_encoder(multilingual))


def library_summary(language: Language) -> LibrarySummary:
    def write(folder: Path) -> None:
        (folder / "summary.json").write_bytes(msgspec.json.encode(summarise(language)))

    sources = [*sorted(DATA.glob("needs/*")), *DATA.glob(f"translations/{language.code}/needs.tsv")]
    sources.append(language.folder / "words.toml")
    folder = cached("library", (SUMMARY_RECIPE, language.folder.name, list(map(checksum, sources))), write)
    return msgspec.json.decode((folder / "summary.json").read_bytes(), type=LibrarySummary)


def need_vectors() -> Floats:
    vectors: Floats = np.load(NEED_VECTORS, allow_pickle=False).astype(np.float32) / VECTOR_SCALE
    return vectors
