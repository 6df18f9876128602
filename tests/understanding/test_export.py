"""The exported models agree with the trained ones."""

import numpy as np
import pytest

from foyer.core.encoder import TOKENIZER, WordPieces, open_encoder
from foyer.core.inference import open_model
from foyer.understanding.contest import SCALES
from foyer.understanding.model_data import OFF_TOPIC
from foyer_models.classifiers.confidence import MOST_WRONG, Trial, fit_head, set_thresholds
from foyer_models.classifiers.encoder.export import export_encoder, load_encoder
from foyer_models.classifiers.encoder.finetune import Tuner, encode, pack, stacked
from foyer_models.pretrained import catalogue
from foyer_models.pretrained.exported import FOR_TUNING, frozen_encoder
from foyer_models.sklearn_export import export_classifier

QUESTIONS = ["where is the cafe", "when do you close on sunday", "hello", "can i bring my dog into the garden"]


def test_the_int8_encoder_agrees_with_the_tuned_one(tmp_path):
    embeddings, layers = load_encoder(FOR_TUNING)
    spec = catalogue.encoder_spec(FOR_TUNING)
    layers = layers[:2]  # all layers are alike, and two train far sooner than twelve
    tokens = [WordPieces(frozen_encoder() / TOKENIZER)(question) for question in QUESTIONS]
    inputs, owners, *_ = next(pack(zip(tokens, range(4), strict=True), embeddings))
    before = np.array(encode(spec, embeddings, stacked(layers), inputs, owners))[:4]
    tuner = Tuner(spec, embeddings, layers, np.roll(before, 1, axis=0))
    tuner.train(tokens, range(4), np.ones(4), steps=12, title="Tuning")
    after = np.array(encode(spec, embeddings, stacked(tuner.layers), inputs, owners))[:4]
    export_encoder(FOR_TUNING, embeddings, tuner.layers, tmp_path)
    exported = np.array([open_encoder(tmp_path).embed(question) for question in QUESTIONS])
    assert (exported * after).sum(axis=1).min() > 0.995
    assert (exported * before).sum(axis=1).max() < 0.98


@pytest.mark.parametrize("change", [{"heads": 6}, {"pooling": "first"}, {"prefix": "query: "}], ids=str)
def test_an_encoder_is_trained_and_exported_as_its_entry_says(tmp_path, monkeypatch, change):
    embeddings, layers = load_encoder(FOR_TUNING)

    def exported():
        export_encoder(FOR_TUNING, embeddings, layers[:2], tmp_path)
        return np.array(list(map(open_encoder(tmp_path).embed, QUESTIONS)))

    usual, usual_key = exported(), catalogue.encoder_key(FOR_TUNING)
    tokens = [WordPieces(tmp_path / TOKENIZER)(change.get("prefix", "") + question) for question in QUESTIONS]
    monkeypatch.setitem(catalogue._entries()[FOR_TUNING], "encoder", change)
    inputs, owners, *_ = next(pack(zip(tokens, range(4), strict=True), embeddings))
    trained = np.array(encode(catalogue.encoder_spec(FOR_TUNING), embeddings, stacked(layers[:2]), inputs, owners))[:4]
    assert (exported() * trained).sum(axis=1).min() > 0.995 > (usual * trained).sum(axis=1).min()
    assert catalogue.encoder_key(FOR_TUNING) != usual_key


def trials(count, offset):
    """Trials whose log odds overstate their chance of being right by `offset`."""
    chooser = np.random.default_rng(0)
    odds = chooser.normal(3, 2, count)
    right = chooser.random(count) < 1 / (1 + np.exp(offset - odds))
    on_topic = [Trial(0, int(not ok), (x, 0.6 + x / 20)) for x, ok in zip(odds, right, strict=True)]
    return on_topic + [Trial(OFF_TOPIC, 0, (x, 0.4)) for x in chooser.normal(-3, 1, count // 4)]


def test_the_exported_head_agrees_with_the_trained_one(tmp_path):
    head = fit_head(tried := trials(300, 0), SCALES["encoder"])
    export_classifier(head, "evidence", tmp_path / "head.onnx")
    evidence = np.array([trial.evidence for trial in tried], np.float32)
    exported = open_model(tmp_path / "head.onnx").run(["probabilities"], {"evidence": evidence})[0]
    np.testing.assert_allclose(exported, head.predict_proba(evidence), atol=1e-5)


def test_a_venue_whose_answers_get_confused_is_made_more_careful():
    def answered(offset):
        head = fit_head(tried := trials(400, offset), SCALES["encoder"])
        return head.predict_proba([(2.0, 0.7)])[0, 1] >= set_thresholds(head, tried).answer

    assert answered(0) and not answered(2.5)


def test_no_more_mistakes_are_let_through_than_are_allowed():
    head = fit_head(tried := trials(400, 1.5), SCALES["encoder"])
    answered = head.predict_proba([trial.evidence for trial in tried])[:, 1] >= set_thresholds(head, tried).answer
    wrong = sum(given and trial.label == 0 != trial.best for given, trial in zip(answered, tried, strict=True))
    assert wrong == int(MOST_WRONG * 400)


def test_thresholds_can_be_set_with_nothing_held_out():
    thresholds = set_thresholds(fit_head([], SCALES["encoder"]), [])
    assert 0 < thresholds.ask_back < thresholds.answer < 1
