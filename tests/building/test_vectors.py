import numpy as np
import pytest

from foyer.core.encoder import OnnxEncoder, open_encoder
from foyer_models.general.model import general_encoder
from foyer_models.pretrained.exported import frozen_encoder
from foyer_models.vectors import STORE, KeptVectors

TEXTS = ["where is the café", "", "is there wifi", "where is the café"]


@pytest.fixture
def encoders(tmp_path, monkeypatch):
    folders = frozen_encoder(), general_encoder()
    monkeypatch.setenv("FOYER_CACHE", str(tmp_path))
    return folders


def afresh(folder, texts):
    return np.array([*map(open_encoder(folder).embed, texts)])


def test_each_encoder_gets_its_own_vectors_back_exactly(encoders):
    for folder in encoders * 2:
        assert np.array_equal(KeptVectors(folder)(TEXTS), afresh(folder, TEXTS))


def test_only_new_texts_are_embedded_and_no_text_is_stored(encoders, tmp_path, monkeypatch):
    KeptVectors(encoders[0])(TEXTS)
    embedded, embed = [], OnnxEncoder.embed
    monkeypatch.setattr(OnnxEncoder, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    KeptVectors(encoders[0])(["can I park", *TEXTS])
    assert embedded == ["can I park"]
    assert b"is there wifi" not in next(tmp_path.rglob(STORE)).read_bytes()


def test_a_damaged_store_changes_no_vector(encoders, tmp_path):
    KeptVectors(encoders[0])(TEXTS)
    next(tmp_path.rglob(STORE)).write_bytes(b"not a database" * 100)
    assert np.array_equal(KeptVectors(encoders[0])(TEXTS), afresh(encoders[0], TEXTS))
