"""Trains the multilingual general model: python -m foyer_models.general.multilingual [--keep-encoder]

A multilingual encoder learns to give each sentence the vector that the English one gives to its English. The needs'
vectors then serve every language, and so do a venue's examples, whichever language they are in.
"""

import argparse
import random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from foyer.core.encoder import TOKENIZER, WordPieces
from foyer.language.loading import load
from foyer.understanding import danger
from foyer_models.classifiers.encoder.export import PROJECTION, load_encoder
from foyer_models.classifiers.encoder.finetune import ROW_TOKENS, SHARPNESS, Tuner, unit
from foyer_models.general.adapter import write_adapter
from foyer_models.general.danger import fit_detector, fit_word_detector
from foyer_models.general.library import danger_sentences, in_normal_form, small_talk, translated_codes, translations
from foyer_models.general.model import (
    ADAPTER,
    MULTILINGUAL_MODEL,
    general_embedder,
    need_vectors,
    word_detector,
)
from foyer_models.graph import Weights
from foyer_models.pretrained.catalogue import encoder_spec
from foyer_models.pretrained.exported import MULTILINGUAL, frozen_encoder
from foyer_models.sklearn_export import export_classifier
from foyer_models.vectors import KeptVectors

STEPS, ROWS, PACE = 900, 12, 0.8
ENGLISH_SHARE = 0.45  # how often a sentence is drawn in English, against once in each translation
NEEDS_WEIGHT = 0.15  # of telling the needs apart as the English encoder does, beside the cosine
FIRST_FITTED, RIDGE = 3000, 0.3
SLOWED = 0.15  # the tuner's rate suits unit directions, and is too fast for a matrix


def taught_pairs() -> tuple[list[str], list[list[str]], list[float]]:
    """Sentences in normal form, the English whose mean vector each should have, and how often to draw it."""
    english = load("en-GB")
    pairs = [
        (in_normal_form(text, load(code)), [in_normal_form(source, english)], 1.0)
        for code in translated_codes()
        for of in ("needs", "danger")
        for source, text in translations(code, of)
    ]
    sources = {source for _, (source,), _ in pairs}
    sources |= {english.text.plain(text) for texts in danger_sentences().values() for text in texts}
    sources |= set(map(english.text.plain, english.off_topic_remarks))
    pairs += [(source, [source], ENGLISH_SHARE) for source in sorted(sources)]
    in_english = {id: list(map(english.text.plain, texts)) for id, texts in small_talk(english).items()}
    for language in map(load, ("en-GB", *translated_codes())):
        pairs += [
            (language.text.plain(text), in_english[id], 1.0)
            for id, texts in small_talk(language).items()
            for text in texts
            if id in in_english
        ]
    random.Random(0).shuffle(pairs)
    texts, meanings, shares = map(list, zip(*(pair for pair in pairs if pair[0]), strict=True))
    return texts, meanings, shares


def distil() -> None:
    texts, meanings, shares = taught_pairs()
    sources = sorted({source for some in meanings for source in some})
    vectors = dict(zip(sources, general_embedder()(sources), strict=True))
    wanted = np.array(unit(np.array([sum(map(vectors.__getitem__, some)) for some in meanings])))
    frozen = frozen_encoder(MULTILINGUAL)
    first = _best_map(KeptVectors(frozen)(texts[:FIRST_FITTED]), wanted[:FIRST_FITTED])
    targets, needs = jnp.array(wanted), jnp.array(SHARPNESS * need_vectors().T)

    def losses(pooled: Any, change: Any, rows: Any) -> Any:
        got = unit(pooled @ (first + SLOWED * change))
        by_need = optax.softmax_cross_entropy(got @ needs, jax.nn.softmax(targets[rows] @ needs))
        return NEEDS_WEIGHT * by_need - (got * targets[rows]).sum(axis=1)

    embeddings, published = load_encoder(MULTILINGUAL)
    tuner = Tuner(encoder_spec(MULTILINGUAL), embeddings, published, np.zeros_like(first), losses)
    pieces = WordPieces(frozen / TOKENIZER)
    tokens = [pieces(text, ROW_TOKENS) for text in texts]
    tuner.train(tokens, range(len(texts)), np.array(shares), STEPS, "Learning the languages", PACE, ROWS)
    projection = first + SLOWED * tuner.head
    write_adapter(published, tuner.layers, MULTILINGUAL_MODEL / ADAPTER, 1.0, **{PROJECTION: projection})


def _best_map(given: Weights, wanted: Weights) -> Weights:
    """By least squares, held near the best rotation, which keeps all that the encoder knew of other subjects."""
    left, _, right = np.linalg.svd(given.T @ wanted)
    pull = RIDGE * len(given) / given.shape[1]
    fitted = np.linalg.solve(given.T @ given + pull * np.eye(given.shape[1]), given.T @ wanted + pull * left @ right)
    return np.asarray(fitted, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep-encoder", action="store_true", help="after a small change to the data")
    if not parser.parse_args().keep_encoder:
        distil()
    translated = [load(code) for code in translated_codes()]
    detector = fit_detector([load("en-GB"), *translated], general_embedder(multilingual=True))
    export_classifier(detector, "vector", MULTILINGUAL_MODEL / danger.MODEL)
    for language in translated:
        export_classifier(fit_word_detector(language), "words", word_detector(language))


if __name__ == "__main__":
    main()
