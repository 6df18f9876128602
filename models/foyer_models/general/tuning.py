"""Tunes the published encoder on the library, and keeps the change small enough to commit."""

import numpy as np

from foyer.core.encoder import TOKENIZER, WordPieces, encoder_for_many_texts
from foyer.core.inference import on_all_cores
from foyer.language.language import Language
from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.classifiers.encoder.export import Layer, load_encoder
from foyer_models.classifiers.encoder.finetune import ROW_TOKENS, Tuner
from foyer_models.general.library import LOOK_ALIKE, classes, danger_sentences
from foyer_models.pretrained.catalogue import encoder_spec
from foyer_models.pretrained.exported import FOR_TUNING, frozen_encoder

STEPS, ROWS, PACE = 1000, 12, 0.8
DANGER_STEPS, DANGER_PACE, DANGER_WEIGHT = 300, 0.6, 3  # at the end, danger and its look-alikes count for more
SEEDS = 4  # sentences of each class, whose mean is its first direction
LIKE_A_NEED = 0.6  # a look-alike this close to a need is taught as that need; the rest as none


def tune_on_library(language: Language) -> list[Layer]:
    frozen = frozen_encoder(FOR_TUNING)
    encoder, pieces = encoder_for_many_texts(frozen), WordPieces(frozen / TOKENIZER)
    taught = classes(language)
    seeds = np.array([*on_all_cores(lambda texts: sum(map(encoder.embed, texts[:SEEDS])), taught.values())])
    directions = seeds / np.linalg.norm(seeds, axis=1, keepdims=True)
    rows = [(text, label) for label, texts in enumerate(taught.values()) for text in texts]
    rows += [(language.text.plain(remark), OFF_TOPIC) for remark in language.off_topic_remarks]
    harmless = np.array([not name.startswith("danger.") for name in taught])
    look_alikes = list(map(language.text.plain, danger_sentences()[LOOK_ALIKE]))
    for text, vector in zip(look_alikes, on_all_cores(encoder.embed, look_alikes), strict=True):
        likeness = directions @ vector * harmless
        rows.append((text, int(likeness.argmax()) if likeness.max() >= LIKE_A_NEED else OFF_TOPIC))
    tuner = Tuner(encoder_spec(FOR_TUNING), *load_encoder(FOR_TUNING), directions)
    tokens, labels = [pieces(text, ROW_TOKENS) for text, _ in rows], [label for _, label in rows]
    tuner.train(tokens, labels, np.ones(len(rows)), STEPS, "Learning the library", PACE, ROWS)
    stressed = np.where(
        [
            *(label != OFF_TOPIC and not harmless[label] for label in labels[: -len(look_alikes)]),
            *[True] * len(look_alikes),
        ],
        DANGER_WEIGHT,
        1,
    )
    tuner.train(tokens, labels, stressed, DANGER_STEPS, "Learning danger", DANGER_PACE, ROWS)
    return tuner.layers
