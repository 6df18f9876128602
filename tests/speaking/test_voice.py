import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from piper import PiperConfig, PiperVoice, SynthesisConfig

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.inference import open_model
from foyer.core.venue import Settings
from foyer.speaking import synthesis
from foyer.speaking import voice as voice_module
from foyer.speaking.synthesis import Synthesiser
from foyer.speaking.voice import Voice
from foyer.speaking.voice_files import INDEX, PLANNER, STYLE, VOCODER, Index, VoiceStyle
from foyer_models.pretrained.catalogue import fetch
from foyer_tools.building import speech as building
from foyer_tools.building.writer import write_bundle
from support.english import ENGLISH

NAME = Settings().voice
RENDERED = "The cafe is on floor two. Enjoy your visit!"
OTHER = "The sauna closes half an hour before the pool does."


def build(folder, *texts):
    with write_bundle(folder) as writer:
        building.add_voice(NAME, texts, ENGLISH.speech, writer)
    return Bundle(folder)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return build(tmp_path_factory.mktemp("voice") / "bundle", RENDERED)


@pytest.fixture(scope="module")
def voice(bundle):
    return Voice(bundle, ENGLISH)


@pytest.fixture(scope="module")
def synthesise_whole(bundle):
    return Synthesiser(bundle.path, bundle.read(STYLE, VoiceStyle), ENGLISH.speech, threads=1).whole


def sound(pieces):
    return np.concatenate([piece.samples for piece in pieces]).astype(int)


def test_rendered_speech_needs_no_piper(bundle):
    script = f"""
import sys, pathlib
from foyer.speaking.voice import Voice
from foyer.core.bundle import Bundle
from foyer.language.loading import load
assert len(list(Voice(Bundle(pathlib.Path(sys.argv[1])), load("en-GB")).speak({RENDERED!r}))) == 3
assert not {{"piper", "onnxruntime"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, bundle.folder], check=True)


def test_sentences_have_a_gap_between_them_and_no_silence_around_them(voice):
    first, gap, last = voice.speak(RENDERED)
    assert [first.text, gap.text, last.text] == ["The cafe is on floor two.", "", "Enjoy your visit!"]
    assert not gap.samples.any()
    loud = np.flatnonzero(np.abs(first.samples) > 300) / first.rate_hz
    assert loud[0] < 0.03
    assert first.duration_s - loud[-1] < 0.06


def test_rendered_speech_is_what_the_kiosk_would_synthesise(voice, synthesise_whole):
    first, _, last = voice.speak(RENDERED)
    assert np.abs(sound([first, last]) - sound(map(synthesise_whole, [first.text, last.text]))).max() < 32


def test_the_reshaped_voice_sounds_as_piper_does(bundle):
    files = fetch(NAME)
    config = PiperConfig.from_dict(json.loads(files[f"{NAME}.onnx.json"].read_bytes()))
    piper = PiperVoice(open_model(files[f"{NAME}.onnx"]), config)
    ids = piper.phonemes_to_ids(piper.phonemize("The lift is here.")[0])
    original = piper.phoneme_ids_to_audio(ids, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    inputs = {"input": [ids], "input_lengths": [len(ids)], "scales": np.array([0, 1, 0], np.float32)}
    plan = open_model(bundle.path(PLANNER)).run(None, inputs)[0]
    ours = open_model(bundle.path(VOCODER)).run(None, {"plan": plan})[0].ravel()
    assert np.corrcoef(original, ours)[0, 1] > 0.99


def test_streamed_pieces_join_without_a_seam(voice, synthesise_whole, monkeypatch):
    pieces = list(voice.speak(OTHER))
    assert [piece.text for piece in pieces] == [OTHER] + [""] * (len(pieces) - 1)
    assert len(pieces) > 2
    assert pieces[0].duration_s < 0.6
    monkeypatch.setattr(synthesis, "UNHURRIED_PIECE_FRAMES", 10_000)
    assert np.abs(sound(pieces) - synthesise_whole(OTHER).samples).max() <= 2


@pytest.mark.parametrize("text", [RENDERED, OTHER])
def test_phonemes_are_in_order_and_within_their_piece(voice, text):
    for piece in voice.speak(text):
        times = [time for phoneme in piece.phonemes for time in (phoneme.start_s, phoneme.end_s)]
        assert times == sorted(times)
        assert 0 <= times[0] < times[-1] <= piece.duration_s + 1e-3


def test_vowels_are_timed_where_the_sound_is_loud(synthesise_whole):
    speech = synthesise_whole("Take the stairs to the top of the shop.")

    low = np.convolve(speech.samples, np.hanning(16), "same")  # without the hiss of an s

    def level(symbols):
        spans = [(p.start_s, p.end_s) for p in speech.phonemes if p.symbol in symbols]
        return np.concatenate([low[int(a * speech.rate_hz) : int(b * speech.rate_hz)] for a, b in spans]).std()

    assert level("eɪəɒ") > 1.5 * level("stkpʃ")


def test_a_sentence_with_no_end_comes_in_small_pieces(voice):
    pieces = voice.speak("and so on " * 2000)
    assert all(next(pieces).duration_s < 1.5 for _ in range(3))
    pieces.close()
    for thread in threading.enumerate():
        if thread.name.startswith("voice"):
            thread.join(60)
            assert not thread.is_alive()


def test_recent_sentences_are_remembered_up_to_a_limit(bundle, monkeypatch):
    monkeypatch.setattr(voice_module, "REMEMBERED_S", 1)
    voice = Voice(bundle, ENGLISH)
    (first,) = voice.speak("Yes.")
    assert next(voice.speak("Yes.")) is first
    list(voice.speak("No. Left. Right."))
    assert next(voice.speak("Yes.")) is not first


def test_a_rebuild_renders_only_new_sentences(bundle, tmp_path, monkeypatch):
    monkeypatch.delattr(Synthesiser, "whole")
    assert build(tmp_path / "again", "Enjoy your visit!").read(INDEX, Index).keys() == {"Enjoy your visit!"}


def test_sentences_past_the_limit_are_left_to_the_kiosk(bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(building, "MAX_RENDERED_CHARACTERS", 30)
    assert build(tmp_path / "small", RENDERED).read(INDEX, Index).keys() == {"The cafe is on floor two."}
    assert "1 of 2 sentences" in capsys.readouterr().err


def test_writes_a_wav(voice, tmp_path):
    voice.write_wav([RENDERED], tmp_path / "said.wav")
    assert np.array_equal(soundfile.read(tmp_path / "said.wav", dtype="int16")[0], sound(voice.speak(RENDERED)))
    with pytest.raises(FoyerError, match="cannot be written"):
        voice.write_wav([RENDERED], tmp_path / "missing" / "said.wav")


@pytest.mark.parametrize("text", ["", "...", " ? "])
def test_nothing_to_say_is_silence(voice, text):
    assert list(voice.speak(text)) == []


def test_raw_phonemes_are_not_obeyed():
    assert ENGLISH.speech.phonemes("[[ cat ]]") == ENGLISH.speech.phonemes("cat")


def test_the_letter_a_is_not_the_article():
    assert "ˈeɪ" in "".join(ENGLISH.speech.phonemes("Block A is shut"))
    assert "eɪ" not in "".join(ENGLISH.speech.phonemes("A lift is shut"))


def test_threads_can_share_espeak():
    jobs = [("water tomato", "en"), ("water tomato", "en-us")]
    alone = [ENGLISH.speech.phonemes(*job) for job in jobs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: ENGLISH.speech.phonemes(*job), jobs * 50)) == alone * 50
    assert alone[0] != alone[1]
