"""An engine is one module and a line in each of two dictionaries."""

import json
import shutil

import pytest

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.model_info import MODEL_INFO, open_engine
from foyer.hearing.engine import CAPTIONS, FOLDER, RECOGNISER
from foyer.hearing.recognisers import ENGINES
from foyer.hearing.recognisers.moonshine.recogniser import SECOND_MODEL
from foyer.hearing.voice_detector import FRAME_SAMPLES
from foyer_models.recognisers import BUILDERS
from foyer_tools.building.writer import BundleWriter
from support.building import built, hear

ANSWERS = 'id,answer,questions\ndogs,Dogs are welcome.,"Can I bring my dog?\nAre dogs allowed?"\n'


def with_engine(engine, folder, monkeypatch):
    monkeypatch.setitem(ENGINES, "parrot", f"support.made_up_engine:{engine}")
    monkeypatch.setitem(BUILDERS, "parrot", "support.made_up_engine:ParrotBuilder")
    return built(folder, venue='classifier = "overlap"\nrecogniser = "parrot"\n', answers=ANSWERS)


def caption_of(pipeline, sound):
    listening = pipeline.visit().listen()
    for start in range(0, len(sound), FRAME_SAMPLES):
        listening.feed(sound[start : start + FRAME_SAMPLES])
    listening.close()
    return listening.partial


def test_a_made_up_engine_is_built_and_heard_through(tmp_path, monkeypatch, visitor_voice):
    pipeline = with_engine("Parrot", tmp_path, monkeypatch)
    reply = hear(pipeline, visitor_voice("My cat likes cheese."))
    assert (reply.id, reply.heard, reply.speaker) == ("dogs", "Can I bring my dog?", "adult")
    info = pipeline.bundle.read(f"{RECOGNISER}/{MODEL_INFO}", dict)
    assert info == {"engine": "parrot", "format": 3, "languages": ["en"]}
    assert caption_of(pipeline, visitor_voice("Are dogs allowed?")).startswith("are dogs")


def test_an_engine_may_bring_its_own_captions_and_ages(tmp_path, monkeypatch, visitor_voice):
    pipeline, sound = with_engine("GiftedParrot", tmp_path, monkeypatch), visitor_voice("Are dogs allowed?")
    assert (caption_of(pipeline, sound), hear(pipeline, sound).speaker) == ("squawk", "child")
    assert not (pipeline.bundle.folder / CAPTIONS).exists()


def test_a_bundle_with_no_model_json_is_heard_by_its_venues_recogniser(tmp_path, visitor_voice):
    folder = built(tmp_path, venue='classifier = "overlap"\n', answers=ANSWERS).bundle.folder
    shutil.rmtree(folder / RECOGNISER / SECOND_MODEL)
    for model in (folder / RECOGNISER, folder / CAPTIONS):
        (model / MODEL_INFO).unlink()
        shutil.copytree(model, folder / FOLDER, dirs_exist_ok=True)
        shutil.rmtree(model)
    BundleWriter(folder).list_files()
    pipeline, sound = Pipeline(Bundle(folder)), visitor_voice("Are dogs allowed?")
    assert hear(pipeline, sound).id == "dogs"
    assert caption_of(pipeline, sound).startswith("are dogs")


@pytest.mark.parametrize(
    ("info", "cause"),
    [
        ({"engine": "os:system", "format": 1, "languages": []}, "'os:system', which this Foyer lacks"),
        ({"engine": "sphinx", "format": 99, "languages": []}, "format 99, newer"),
        ({"engine": "sphinx"}, "model.json: malformed"),
    ],
)
def test_a_model_that_cannot_be_run_says_why(tmp_path, info, cause):
    (tmp_path / MODEL_INFO).write_text(json.dumps(info))
    with pytest.raises(FoyerError, match=cause):
        open_engine(tmp_path, ENGINES, "sphinx")
