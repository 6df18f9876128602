"""The real commands, the real models and a running kiosk."""

from dataclasses import replace

import pytest

from foyer.app.selftest import QUESTIONS, Question, answer_own_questions, self_test
from foyer.core.bundle import VENUE, Bundle
from foyer.core.errors import FoyerError
from foyer.hearing.recognisers.calibration import Calibration
from foyer_tools.building.writer import write_bundle
from foyer_tools.servicing.keyring import Keyring
from foyer_tools.servicing.store import open_store
from support.kiosk_page import ask, carry, open_page
from support.running import running_kiosk
from support.servicing import foyer, heard, small_bundle

QUESTION = "Where are the toilets?"
NEW_ANSWER = "They have moved to the garden."


def edited(bundle, folder, name, value):
    with write_bundle(folder) as writer:
        for file in bundle.manifest.files:
            writer.copy(bundle.path(file), file)
        writer.write_json(name, value)
    return folder


def test_a_running_kiosk_is_updated_by_stick_and_its_log_comes_home(starter_bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_HOME", str(tmp_path / "laptop"))
    bundle, key, stick, port = Bundle(starter_bundle), tmp_path / "venue.pub", tmp_path / "stick", tmp_path / "usb"
    answers = tuple(replace(answer, text=NEW_ANSWER) for answer in bundle.venue.answers)
    update = edited(bundle, tmp_path / "update", VENUE, replace(bundle.venue, answers=answers))
    stick.mkdir()
    port.mkdir()
    assert foyer("key", "make", starter_bundle) == foyer("key", "public", starter_bundle, key) == 0
    assert foyer("stick", "prepare", stick, "--bundle", update) == 0

    with running_kiosk(starter_bundle, "--key", key, "--sticks", port, "--port", 0) as kiosk:
        with open_page(kiosk.output()) as page:
            assert NEW_ANSWER not in ask(page, QUESTION)["text"]
            assert "The update is installed." in carry(stick, port, page)
            assert NEW_ANSWER in ask(page, QUESTION)["text"]
        assert "toilets" not in kiosk.output()

    assert foyer("stick", "read", stick) == 0
    with open_store(Keyring(), Keyring().find(None)) as store:
        turns, (report,) = list(store.turns()), store.kiosks()
    assert heard(turns) == [QUESTION]
    assert (turns[0].turn.outcome, turns[0].turn.bundle) == ("answered", bundle.version)
    assert turns[0].turn.at is not None
    assert "microphone" in {fault.part for fault in report.faults}
    assert (report.bundle, report.health["turns"]) == (Bundle(update).version, 1)


def test_a_bundle_that_gets_its_own_question_wrong_fails_the_self_test(starter_bundle, tmp_path):
    bundle = Bundle(starter_bundle)
    first, *_ = bundle.read(QUESTIONS, list[Question])
    with pytest.raises(FoyerError, match="test question 2 wrong"):
        self_test(edited(bundle, tmp_path / "wrong", QUESTIONS, [first, replace(first, id="another")]))


def test_the_right_words_pass_it_however_unsure_the_recogniser_is(starter_bundle, monkeypatch):
    doubted = []
    monkeypatch.setattr(Calibration, "probability", lambda _, certainty: doubted.append(certainty) or 0.1)
    answer_own_questions(Bundle(starter_bundle))
    assert doubted


def test_a_bundle_with_no_models_fails_it(tmp_path):
    with pytest.raises(FoyerError, match="it has no"):
        self_test(small_bundle(tmp_path / "bare", "hello"))
