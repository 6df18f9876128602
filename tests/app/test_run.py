"""`foyer run` and `foyer doctor` as processes, on real libasound."""

import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from rapidfuzz import fuzz

from foyer.app.pipeline import Pipeline
from foyer.core.bundle import Bundle
from foyer.core.samples import RATE_HZ
from foyer_tools.cli import main
from support.english import words
from support.kiosk_page import open_page, shown
from support.loopback import loopback
from support.running import running_kiosk
from support.waiting import wait_for

FOYER = [sys.executable, "-c", "import sys; from foyer_tools.cli import main; sys.exit(main())"]
ANSWER_S = 2.5


@pytest.fixture(scope="module")
def transcribe(starter_bundle):
    pipeline = Pipeline(Bundle(starter_bundle))
    return lambda sound: " ".join(words(pipeline.visit().hear_recording(sound).hypotheses[0].text))


def answer_to(question, air):
    """The start of what the speaker plays after the question."""
    time.sleep(0.5)  # past the chime
    air.say(question)
    asked = len(air.recorded()) - RATE_HZ // 2
    first = asked + wait_for(lambda: np.flatnonzero(np.abs(air.recorded()[asked:]) > 0.02).tolist())[0]
    wait_for(lambda: len(air.recorded()) > first + ANSWER_S * RATE_HZ)
    return air.recorded()[first - 3200 :]


def says(heard, expected):
    return fuzz.partial_ratio(expected, heard) > 80 and len(heard) > 0.8 * len(expected)


def test_a_press_and_a_question_bring_the_answer_out_of_the_speaker(starter_bundle, visitor_voice, transcribe):
    question = visitor_voice("Am I allowed to bring my dog?")
    with loopback() as air, running_kiosk(starter_bundle, environment=air.environment) as kiosk:
        assert {kiosk.told_systemd() for _ in range(2)} == {"READY=1", "WATCHDOG=1"}
        kiosk.press()
        wait_for(kiosk.lamp)
        assert says(transcribe(answer_to(question, air)), "assistance dogs are welcome everywhere")
        wait_for(lambda: not kiosk.lamp())
        kiosk.process.send_signal(signal.SIGTERM)
        assert kiosk.process.wait(60) == 0
        assert "dog" not in kiosk.output().lower() and "Error" not in kiosk.output()


def test_walking_up_works_too_and_in_an_empty_network_namespace(starter_bundle, visitor_voice, transcribe):
    question, wrapper = visitor_voice("Where can I park my car?"), ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*wrapper, "true"], check=False).returncode:
        wrapper = []  # this system lets nobody make a namespace; the sensor is still tested
    with (
        loopback() as air,
        running_kiosk(starter_bundle, "--port", 0, environment=air.environment, wrapper=wrapper) as kiosk,
    ):
        kiosk.pin(27, "drive_high")
        wait_for(kiosk.lamp)
        assert says(transcribe(answer_to(question, air)), "our car park is behind the building")
    if not wrapper:
        pytest.skip("the sensor works, but no network namespace could be made")


def test_with_no_sound_card_or_gpio_it_stays_up_says_so_and_takes_enter_for_the_button(starter_bundle):
    no_gpio = {"GPIOZERO_PIN_FACTORY": "none"}
    with running_kiosk(starter_bundle, "--port", 0, environment=no_gpio, stdin=subprocess.PIPE) as kiosk:
        for part in ("microphone", "speaker", "button"):
            assert f"fault: {part}" in kiosk.output()
        assert "ALSA lib" not in kiosk.output()
        with open_page(kiosk.output()) as page:
            assert "is missing" in page.recv(60)
            kiosk.process.stdin.write(b"\n")
            kiosk.process.stdin.close()
            shown(page, "state", lambda state: state == "listening")
        # A missing part is no reason to restart.
        wait_for(lambda: [kiosk.told_systemd() for _ in range(2)] == ["WATCHDOG=1"] * 2)
        assert kiosk.process.poll() is None


def test_a_missing_bundle_is_one_line(tmp_path):
    command = [*FOYER, "run", tmp_path / "absent", "--data", tmp_path]
    ended = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60)
    assert ended.returncode == 1 and ended.stderr.count("\n") == 1 and "no such bundle" in ended.stderr


def examine(bundle, air, tmp_path):
    (tmp_path / "device.toml").write_text("volume = 70")
    command = [*FOYER, "doctor", *bundle, "--json", "--data", tmp_path, "--settings", tmp_path / "device.toml"]
    environment = os.environ | air.environment | {"GPIOZERO_PIN_FACTORY": "mock"}
    ended = subprocess.run(command, capture_output=True, env=environment, timeout=120)
    report = json.loads(ended.stdout)
    assert ended.returncode == (not report["ok"])
    return {check["part"]: check for check in report["checks"]}


def test_the_doctor_hears_its_own_question(starter_bundle, tmp_path):
    with loopback(echo=True) as air:
        checks = examine([starter_bundle], air, tmp_path)
    for part in ("microphone", "speaker", "hall noise", "sound path", "level", "hearing", "clock", "disk", "bundle"):
        assert checks[part]["status"] == "ok", checks[part]


def test_the_doctor_says_what_to_do_when_no_sound_comes_back(tmp_path):
    with loopback() as air:
        checks = examine([], air, tmp_path)
    assert checks["sound path"]["status"] == "failed" and "mute switch" in checks["sound path"]["remedy"]


def test_the_doctor_with_nothing_plugged_in_fails_plainly(alsa, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "none")
    assert main(["doctor", str(tmp_path / "absent"), "--data", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert all(f"FAILED  {part}:" in printed for part in ("microphone", "speaker", "button", "bundle"))
