import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from foyer.core.samples import RATE_HZ
from foyer_tools.cli import main
from support.venues import INPUTS

FOYER = Path(sys.executable).with_name("foyer")


def test_a_spoken_question_gets_a_spoken_answer(starter_bundle, visitor_voice, tmp_path, capsys):
    question, answer = tmp_path / "question.WAV", tmp_path / "answer.wav"
    soundfile.write(question, visitor_voice("Where is the café?"), RATE_HZ)
    assert main(["ask", str(starter_bundle), "--json", str(question), "--say", str(answer)]) == 0
    reply = json.loads(capsys.readouterr().out)
    assert (reply["outcome"], reply["id"], reply["slots"]) == ("answered", "where", {"place": "Café"})
    assert (reply["input"], reply["speaker"], reply["candidates"][0]["id"]) == (str(question), "adult", "where")
    assert "Café" in reply["text"] and "cafe" in reply["spoken"].lower()
    assert soundfile.info(answer).duration > 2


def test_bad_inputs_get_one_line_each_and_the_rest_are_answered(starter_bundle, tmp_path):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 2 * RATE_HZ)
    for kind in ("wav", "flac", "ogg"):
        soundfile.write(cut := tmp_path / f"cut.{kind}", noise, RATE_HZ)
        cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 2 // 3])
    (tmp_path / "empty.wav").touch()
    soundfile.write(tmp_path / "none.wav", noise[:0], RATE_HZ)
    soundfile.write(tmp_path / "hour.flac", np.zeros(3600 * 1000, np.int16), 1000)
    bad = ["", "why " * 250_000, "cut.wav", "cut.flac", "cut.ogg", "empty.wav", "none.wav", "hour.flac", "absent.wav"]
    lines = "\r\n".join(["\ufeffIs there wifi?", *bad, "Is there wifi?"]).encode() + b"\n\xff\xfe\n"
    done = subprocess.run([FOYER, "ask", starter_bundle, "--json"], input=lines, capture_output=True, cwd=tmp_path)
    first, *errors, last, undecodable = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert first["id"] == last["id"] == "wifi" and first["speaker"] is None
    assert undecodable["outcome"] == "unknown"
    assert ["error" in line for line in errors] == [True] * len(bad)
    assert len(done.stderr.splitlines()) == len(bad) and len(done.stdout) < 10_000


@pytest.mark.parametrize("option", [["--at", "teatime"], ["--at", "9999-12-31"], ["--kiosk", "Roof"]])
def test_a_bad_option_is_named(starter_bundle, capsys, option):
    assert main(["ask", str(starter_bundle), "hello", *option]) == 1
    assert capsys.readouterr().err.startswith(f"foyer: {option[0]}: ")


@pytest.fixture(scope="module")
def riverside(tmp_path_factory):
    bundle = tmp_path_factory.mktemp("riverside") / "bundle"
    assert main(["build", str(INPUTS / "workbook"), "-o", str(bundle)]) == 0
    return bundle


@pytest.mark.parametrize(
    ("question", "at", "expected"),
    [
        ("How much is a swim?", "2027-03-06T10:00", "four pounds fifty"),
        ("Where is the canteen?", "2027-03-06T10:00", "The Café is in room 101."),
        ("Which way to the creche?", "2027-03-06T10:00", "The Crèche is in room 3."),
        ("Where is the cinema?", "2027-03-06T10:00", None),
        ("Number for the sauna", "2027-03-06T10:00", "01632960124"),
        ("When do you close today?", "2027-03-06T10:00", "twenty to three"),
        ("Are you open?", "2027-03-07T10:00", "open again on Monday at nine"),
        ("What’s on today?", "2027-03-06T09:00", "Aqua fit"),
        ("Is the slide working?", "2027-03-14T18:00", "The slide is shut for repairs."),
        ("Is the slide working?", "2027-03-15T09:00", None),
    ],
)
def test_a_workbook_gives_its_stated_results(riverside, capsys, question, at, expected):
    assert main(["ask", str(riverside), question, "--at", at, "--json"]) == 0
    reply = json.loads(capsys.readouterr().out)
    assert (reply["outcome"] == "answered") == bool(expected)
    assert (expected or "") in reply["text"] + reply["spoken"]


def test_help_imports_no_model_library():
    script = "import sys; from foyer_tools.cli import main; main([]); assert 'numpy' not in sys.modules"
    assert "build" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(("options", "slots"), [(["--conversation"], {"place": "Gym"}), ([], {})])
def test_inputs_are_one_visitors_turns_only_in_a_conversation(starter_bundle, capsys, options, slots):
    assert main(["ask", str(starter_bundle), "Where is the gym?", "When does it close?", "--json", *options]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["slots"] == slots


def test_numpy_starts_no_threads_beside_the_models():
    script = "import foyer_tools.cli, numpy, os; print(len(os.listdir('/proc/self/task')))"
    inherited = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", script], env=inherited, text=True) == "1\n"
