"""Trains the general model: python -m foyer_models.general [--keep-encoder]"""

import argparse

import numpy as np

from foyer.language.language import Language
from foyer.language.loading import load
from foyer.understanding import danger
from foyer_models.classifiers.encoder.export import load_encoder
from foyer_models.general.adapter import write_adapter
from foyer_models.general.danger import fit_detector, fit_word_detector
from foyer_models.general.library import classes, needs
from foyer_models.general.model import ADAPTER, MODEL, NEED_VECTORS, VECTOR_SCALE, general_embedder
from foyer_models.general.tuning import tune_on_library
from foyer_models.pretrained.exported import FOR_TUNING
from foyer_models.progress import progress
from foyer_models.sklearn_export import export_classifier
from foyer_models.vectors import Embed


def write_need_vectors(language: Language, embed: Embed) -> None:
    texts = classes(language)
    sums = np.array([embed(texts[need.id]).sum(axis=0) for need in progress(needs(), "Reading the library")])
    units = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    np.save(NEED_VECTORS, np.round(units * VECTOR_SCALE).clip(-127, 127).astype(np.int8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-encoder", action="store_true", help="after a small change to the data")
    language = load("en-GB")
    if not parser.parse_args().keep_encoder:
        write_adapter(load_encoder(FOR_TUNING)[1], tune_on_library(language), MODEL / ADAPTER)
    embed = general_embedder()
    write_need_vectors(language, embed)
    export_classifier(fit_detector([language], embed), "vector", MODEL / danger.MODEL)
    export_classifier(fit_word_detector(language), "words", MODEL / danger.WORD_MODEL)


if __name__ == "__main__":
    main()
