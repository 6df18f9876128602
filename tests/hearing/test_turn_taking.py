import numpy as np
import pytest
import soxr

from foyer.app.pipeline import Pipeline
from foyer.audio.files import read_sound
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ
from foyer.hearing.engine import HearingEngine
from foyer.hearing.voice_detector import FRAME_SAMPLES
from foyer_models.simulation import acoustics
from foyer_models.simulation.visitor import SyntheticVisitor
from support.building import hear

QUESTION = "Where is the library?"


def silence(seconds):
    return np.zeros(int(seconds * RATE_HZ), np.float32)


def tight(sound):
    loud = np.flatnonzero(np.abs(sound) > 0.01)
    return sound[loud[0] : loud[-1]]


def noise(seconds, seed=0):
    return np.random.default_rng(seed).standard_normal(int(seconds * RATE_HZ)).astype(np.float32)


def test_a_whole_question_is_answered_sooner_than_a_fragment(starter_pipeline, visitor_voice):
    def waited_s(text):
        sound = tight(visitor_voice(text))
        return starter_pipeline.visit().hear_recording(sound).ended_s - len(sound) / RATE_HZ

    assert waited_s(QUESTION) < 0.45
    assert waited_s("Could you tell me where the") > 0.75


def test_a_pause_of_700_ms_is_one_question(starter_pipeline, visitor_voice):
    sound = np.concatenate([tight(visitor_voice("Where is")), silence(0.7), tight(visitor_voice("the lift?"))])
    assert hear(starter_pipeline, sound).slots == {"place": "Lift"}


def test_a_turn_waits_eight_seconds_and_a_noise_does_not_use_them_up(starter_pipeline, visitor_voice):
    bang = 0.9 * noise(0.3) * np.logspace(0, -2, int(0.3 * RATE_HZ), dtype=np.float32)
    sound = np.concatenate([silence(1), np.clip(bang, -1, 1), silence(6.2), visitor_voice(QUESTION)])
    assert hear(starter_pipeline, sound).slots == {"place": "Library"}


@pytest.mark.parametrize("background", ["fan", "chatter"])
def test_the_turn_ends_soon_after_a_question_over_a_minute_of_sound(starter_pipeline, visitor_voice, background):
    talk = SyntheticVisitor("en_US-ljspeech-medium").say(
        "so I told her that we would paint the shed before the winter came along"
    )
    hum = np.resize(tight(talk), 60 * RATE_HZ) if background == "chatter" else noise(60)
    sound = hum * np.float32(0.09 / np.abs(hum).max())
    question = visitor_voice(QUESTION)
    sound[RATE_HZ : RATE_HZ + len(question)] += question
    visit = starter_pipeline.visit()
    heard = visit.hear_recording(sound)
    assert visit.answer_heard(heard).slots == {"place": "Library"}
    assert heard.ended_s < 1 + len(question) / RATE_HZ + 2


def test_a_hard_limit_stands_behind_that(starter_pipeline, visitor_voice):
    endless = np.resize(tight(visitor_voice("and then we went on and on")), 60 * RATE_HZ)
    assert 15 < starter_pipeline.visit().hear_recording(endless).ended_s < 25


@pytest.mark.parametrize("gain", [0.005, 12])
def test_very_low_and_clipped_speech_is_understood(starter_pipeline, visitor_voice, gain):
    sound = np.round(np.clip(visitor_voice(QUESTION) * gain, -1, 1) * 32767) / np.float32(32767)
    assert hear(starter_pipeline, sound).slots == {"place": "Library"}


def test_a_stereo_file_at_48_khz_with_a_dead_channel(starter_pipeline, visitor_voice, tmp_path):
    import soundfile

    sound = soxr.resample(visitor_voice(QUESTION), RATE_HZ, 48_000)
    soundfile.write(tmp_path / "q.wav", np.column_stack([0 * sound, sound]), 48_000, "PCM_32")
    assert hear(starter_pipeline, read_sound(tmp_path / "q.wav")).slots == {"place": "Library"}


def test_a_question_in_an_echoing_room(starter_pipeline, visitor_voice):
    chooser = np.random.default_rng(0)
    sound = acoustics.convolve(np.pad(visitor_voice(QUESTION), RATE_HZ), acoustics.room(0.8, 3, chooser))
    assert hear(starter_pipeline, acoustics.mix(sound, noise(5), 15, chooser)).slots == {"place": "Library"}


def test_a_loud_noise_leaves_no_trace_on_the_next_turn(starter_pipeline, visitor_voice):
    cold = starter_pipeline.visit().hear_recording(visitor_voice(QUESTION))
    starter_pipeline.visit().hear_recording(np.clip(noise(3), -1, 1))
    assert starter_pipeline.visit().hear_recording(visitor_voice(QUESTION)) == cold


SECONDS = np.arange(2 * RATE_HZ, dtype=np.float32) / RATE_HZ
WAIL = np.sign(np.sin(2 * np.pi * (420 * SECONDS + 12 * np.sin(9 * SECONDS)))) * np.abs(np.sin(3 * SECONDS))


@pytest.mark.parametrize(
    "sound", [silence(3), silence(0.01), 0.3 * noise(3), WAIL, np.full(RATE_HZ, np.nan, np.float32)], ids=range(5)
)
def test_what_is_not_speech_is_noise(starter_pipeline, sound):
    assert hear(starter_pipeline, sound).outcome == "noise"


@pytest.mark.parametrize(
    "question",
    ["My cat likes cheese.", "Where is the cinema?", "Could you tell me where I can find the bowling alley?"],
)
def test_steering_invents_no_question_and_no_slot(starter_pipeline, visitor_voice, question):
    reply = hear(starter_pipeline, acoustics.mix(visitor_voice(question), noise(5), 15, np.random.default_rng(0)))
    assert reply.outcome != "answered" and not reply.slots


def test_live_listening_shows_provisional_words_and_hears_the_same(starter_pipeline, visitor_voice):
    sound = np.pad(visitor_voice(QUESTION), RATE_HZ)
    listening, heard, shown = starter_pipeline.visit().listen(), None, set()
    for start in range(0, 10**7, FRAME_SAMPLES):
        period = sound[start : start + FRAME_SAMPLES]
        if heard := listening.feed(np.pad(period, (0, FRAME_SAMPLES - len(period)))):
            break
        shown.add(listening.partial)
    assert any(caption.startswith("where") for caption in shown)
    assert starter_pipeline.understander.understand(heard).slots["place"].name == "Library"
    assert heard.speaker == "adult"


def test_a_slow_board_takes_its_captions_from_the_recogniser(starter_bundle, visitor_voice, monkeypatch):
    monkeypatch.delattr(HearingEngine, "caption")
    pipeline = Pipeline(Bundle(starter_bundle), effort="reduced")
    listening, sound = pipeline.visit().listen(), visitor_voice("Could you please tell me the way to the library?")
    for start in range(0, len(sound), 512):
        listening.feed(sound[start : start + 512])
        pipeline.hearing.in_background(int).result()
    assert listening.partial.startswith("Could you")
