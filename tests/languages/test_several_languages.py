"""One small venue in English, Japanese and Swedish, with the real models. A voice that cannot be had has a stand-in."""

import io
import json
import time
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from foyer.app.pipeline import Pipeline
from foyer.app.selftest import answer_own_questions
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.samples import RATE_HZ
from foyer.core.taps import ChooseLanguage
from foyer.hearing.recognisers.whisper.model import HOP, log_mel
from foyer_tools.building.build import build_bundle
from foyer_tools.cli import main
from foyer_tools.evaluation.calibration import understanding_only
from foyer_tools.venue_reader import read_venue
from support.building import hear
from support.loopback import loopback
from support.running import running_kiosk
from support.venues import write_venue
from support.waiting import wait_for

ANSWERS = """id,answer,questions,answer:ja,questions:ja,answer:sv,questions:sv
dogs,Dogs are welcome in the garden.,Can I bring my dog?,犬は庭でのみ歓迎します。,,Hundar är välkomna i trädgården.,
parking,The car park is behind the building.,Where can I park?,駐車場は建物の裏にあります。,,\
Parkeringen ligger bakom huset.,Var kan jag parkera bilen?
coffee,There is a coffee machine.,Can I get a coffee?,,,Ja. Automaten står vid dörren.,Finns det kaffe?
wifi,The wifi is free.,Is there wifi?,,,,
where,The {place} is {place.directions}.,Where is the {place}?,{place}は{place.directions}です。,{place}はどこですか,\
{place} ligger {place.directions}.,Var ligger {place}?
foyer.fire,Leave by the east door and meet at the oak.,,,,,
"""
LEXICON = """kind,name,directions,name:ja,directions:ja,name:sv,directions:sv
place,Library,at the top of the stairs,図書館,階段の上,Bibliotek,högst upp i trappan
place,Pool,past the lockers,プール,ロッカーの先,Simhall,
"""
SETTINGS = 'timezone = "Europe/London"\nlanguages = ["en", "ja", "sv-FI"]\n'
TRIES, PATIENCE_S = 3, 15
PARKING = "駐車場はどこにありますか？"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    venue = write_venue(folder / "venue", venue=SETTINGS, answers=ANSWERS, lexicon=LEXICON)
    build_bundle(venue, folder / "bundle", render_speech=False, stand_ins=True)
    return folder


@pytest.fixture(scope="module")
def pipeline(folder):
    return Pipeline(Bundle(folder / "bundle"))


def spoken(pipeline, tag, text):
    return np.pad(pipeline.edition(tag).voice.as_recording(text) / 2, RATE_HZ // 2)


@pytest.mark.parametrize(
    ("question", "language", "words"),
    [
        ("Am I allowed to bring a dog?", "en", "Dogs are welcome"),
        ("犬を連れて入ってもいいですか", "ja", "犬は庭"),
        ("Får jag ta med hunden?", "sv-FI", "Hundar är välkomna"),
        ("Var finns biblioteket?", "sv-FI", "högst upp i trappan"),
        ("Libraryはどこですか", "ja", "図書館は階段の上です"),
    ],
)
def test_it_answers_in_the_language_that_was_typed_from_examples_in_any(pipeline, question, language, words):
    reply = pipeline.visit().answer_text(question)
    assert (reply.outcome, reply.language) == ("answered", language) and words in reply.text
    assert reply.slots in ({}, {"place": "Library"}) and not reply.untranslated


@pytest.mark.parametrize("question", ["Vem vann fotbollsmatchen i går?", "ラーメンの作り方を教えて"])
def test_what_the_venue_does_not_answer_is_declined_in_that_language(pipeline, question):
    reply = pipeline.visit().answer_text(question)
    assert reply.outcome == "unknown" and reply.language != "en" and "Sorry" not in reply.text


@pytest.mark.parametrize(
    ("question", "original"),
    [("Finns det wifi här?", "The wifi is free."), ("Var ligger simhallen?", "The Pool is past the lockers.")],
)
def test_an_untranslated_answer_is_whole_in_the_default_language_and_voice(pipeline, question, original):
    reply = pipeline.visit().answer_text(question)
    assert reply.text.endswith(original) and "engelska" in reply.text
    assert [tag for tag, _ in reply.speeches] == ["sv-FI", "en"]
    assert [piece.text for piece in pipeline.voice.say(reply) if piece.text][-1] == original


@pytest.mark.parametrize("said", ["Min pappa har ramlat och andas inte", "子どもがいなくなりました、助けてください"])
@pytest.mark.parametrize("chosen", [None, "en"])
def test_an_emergency_is_caught_whatever_language_was_chosen(pipeline, said, chosen):
    reply = pipeline.visit(chosen).answer_text(said)
    assert reply.urgent and reply.language != "en"


def test_a_spoken_emergency_is_caught_after_someone_chose_another_language(pipeline, visitor_voice):
    visit = pipeline.visit("ja")
    reply = visit.answer_heard(visit.hear_recording(visitor_voice("My father has collapsed and he isn't breathing")))
    assert reply.urgent


def test_an_untranslated_emergency_answer_follows_the_built_in_one(pipeline):
    reply = pipeline.visit().answer_text("Det brinner i köket!")
    built_in = {row.id: row.text for row in pipeline.languages["sv-FI"].builtin_answers(pipeline.bundle.venue.settings)}
    assert reply.urgent and reply.text.startswith(built_in["foyer.fire"][:15]) and "meet at the oak" in reply.text


def test_choosing_a_language_in_an_emergency_gives_the_advice_again(pipeline):
    visit = pipeline.visit()
    english = visit.answer_text("My father has collapsed and isn't breathing")
    again = visit.answer_tap(ChooseLanguage("ja"))
    assert english.urgent and again.urgent and again.language == "ja" and not again.text.isascii()
    visit.answer_text("駐車場はどこですか")
    assert not visit.answer_tap(ChooseLanguage("en")).urgent


@pytest.mark.parametrize(
    ("asked", "tag"), [("Do you speak Swedish?", "sv-FI"), ("日本語でお願いします", "ja"), ("Svenska", "sv-FI")]
)
def test_a_language_that_is_asked_for_holds_for_that_visit(pipeline, asked, tag):
    visit = pipeline.visit()
    assert visit.answer_text(asked).language == tag
    reply = visit.answer_text("Can I bring my dog?")
    assert (reply.id, reply.language) == ("dogs", tag)
    assert pipeline.visit().answer_text("Can I bring my dog?").language == "en"


def test_a_word_that_could_be_either_stays_in_the_language_in_use_and_wishes_are_kept(pipeline):
    visit = pipeline.visit()
    slower = visit.answer_text("Speak more slowly").delivery
    visit.answer_text("Får jag ta med hunden?")
    reply = visit.answer_text("wifi")
    assert reply.language == "sv-FI" and reply.delivery == slower and slower.pace < 1
    assert visit.answer_tap(ChooseLanguage("ja")).language == "ja"


def test_more_languages_change_no_english_answer(folder, pipeline, tmp_path):
    venue = read_venue(folder / "venue")
    alone = Pipeline(
        understanding_only(
            replace(venue, settings=replace(venue.settings, languages=("en",)), editions=()), tmp_path / "b"
        )
    )
    for question in ("Where do I leave the car?", "Which way is the pool?", "Do you sell stamps?"):
        assert pipeline.visit().answer_text(question) == alone.visit().answer_text(question)
    assert not any(name.startswith(("multilingual", "editions")) for name in alone.bundle.manifest.files)


def test_a_language_that_the_venue_lacks_is_refused_by_name(pipeline):
    with pytest.raises(FoyerError, match="no language 'de'; it has en, ja, sv-FI"):
        pipeline.visit("de")


def test_a_language_is_asked_for_aloud(pipeline, visitor_voice):
    assert hear(pipeline, np.pad(visitor_voice("In Swedish, please."), RATE_HZ // 2)).language == "sv-FI"


def test_english_speech_is_still_moonshines(pipeline, visitor_voice):
    reply = hear(pipeline, np.pad(visitor_voice("Am I allowed to bring my dog?"), RATE_HZ // 2))
    assert (reply.id, reply.language) == ("dogs", "en")


def test_ask_finds_the_spoken_language_and_saves_the_answer(folder, pipeline, tmp_path, capsys):
    soundfile.write(question := tmp_path / "question.wav", spoken(pipeline, "ja", PARKING), RATE_HZ)
    assert main(["ask", str(folder / "bundle"), str(question), "--json", "--say", str(tmp_path / "answer.wav")]) == 0
    reply = json.loads(capsys.readouterr().out)
    assert (reply["id"], reply["language"]) == ("parking", "ja")
    assert "建物" in hear(pipeline, np.pad(read_sound(tmp_path / "answer.wav"), RATE_HZ // 2)).heard


def test_its_self_test_passes(pipeline):
    answer_own_questions(pipeline.bundle)
    assert pipeline.bundle.read("selftest.json", list)


def holds(recorded, wav):
    """Whether the recording has the first second of that speech in it. espeak never makes the same wave twice."""
    sound, rate_hz = soundfile.read(io.BytesIO(wav), dtype="float32")
    start = soxr.resample(sound, rate_hz, RATE_HZ)[:RATE_HZ]
    wanted, found = (log_mel(one, len(one) // HOP) for one in (start, np.pad(recorded, (0, RATE_HZ))))
    wanted, found = (one.clip(min=one.max() - 1) for one in (wanted, found))
    parts = sliding_window_view(found, wanted.shape[1], axis=1).transpose(1, 0, 2)
    wanted, parts = (one - one.mean(axis=-1, keepdims=True) for one in (wanted, parts))
    lengths = np.linalg.norm(parts, axis=(1, 2)) * np.linalg.norm(wanted) + 1e-9
    return (np.tensordot(parts, wanted) / lengths).max() > 0.8


def test_a_press_and_a_question_in_each_language_bring_its_answer_out_of_the_speaker(folder, pipeline, visitor_voice):
    """Swedish is asked for by name, since Whisper cannot tell the stand-in voice's from English."""

    def is_answered(visit, tag, question):
        expected = pipeline.voice.as_wav(visit.answer_text(question))
        sound = visitor_voice(question) if tag == "en" else spoken(pipeline, tag, question)
        kiosk.press()
        wait_for(kiosk.lamp)
        time.sleep(0.5)  # past the chime
        air.say(sound)
        asked, deadline = len(air.recorded()) - RATE_HZ, time.monotonic() + PATIENCE_S
        wait_for(lambda: holds(air.recorded()[asked:], expected) or time.monotonic() > deadline)
        wait_for(lambda: not kiosk.lamp())
        assert not holds(air.recorded()[asked:], pipeline.voice.as_wav(pipeline.visit(tag).answer_text("wifi")))
        return holds(air.recorded()[asked:], expected)

    def goes_well(*turns):
        visit = pipeline.visit()
        return all(is_answered(visit, *turn) for turn in turns)

    for turns in ([("ja", PARKING)], [("en", "Do you speak Swedish?"), ("sv", "Finns det kaffe?")]):
        for _ in range(TRIES):  # a busy machine breaks the sound up
            with loopback() as air, running_kiosk(folder / "bundle", environment=air.environment) as kiosk:
                if goes_well(*turns):
                    break
        else:
            pytest.fail(f"{turns} never brought the answer")
