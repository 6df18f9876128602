import json
import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from foyer.core.samples import RATE_HZ
from foyer_models.simulation import acoustics
from foyer_tools.bench.recording import speech_span
from foyer_tools.cli import main
from support.loopback import loopback


def test_bench_sets_foyer_beside_a_conventional_pipeline(starter_bundle, visitor_voice, tmp_path, capsys):
    soundfile.write(tmp_path / "q.flac", np.pad(visitor_voice("Can I bring my dog?"), RATE_HZ), RATE_HZ)
    (tmp_path / "tests.csv").write_text("input,id\nq.flac,dogs\nIs there any parking?,parking\n")
    assert main(["bench", str(starter_bundle), str(tmp_path / "tests.csv"), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["right"], figures["baseline_right"], figures["cut_short"]) == (100, 100, 0)
    assert 0 < figures["wait_ms"]["median"] <= figures["wait_ms"]["p95"]
    assert figures["baseline_wait_ms"]["median"] > 700 and figures["peak_rss_mb"] > 0


def test_bench_finds_the_wait_in_one_recording_of_libasound(starter_bundle, tmp_path):
    (tmp_path / "tests.csv").write_text("input,id\nCan I bring my dog?,dogs\n")
    script = "import sys; from foyer_tools.cli import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "bench", starter_bundle, tmp_path / "tests.csv", "--json", "--alone"]
    with loopback(echo=True, record=False) as air:
        result = subprocess.run([*command, "--sound-card"], env=os.environ | air.environment, capture_output=True)
    assert result.returncode == 0, result.stderr
    figures = json.loads(result.stdout)
    assert (figures["right"], figures["cut_short"]) == (100, 0) and figures["wait_ms"]["median"] > 0


@pytest.mark.parametrize("above_db", [60, 20])
def test_the_end_of_speech_is_found_from_its_level(visitor_voice, above_db):
    chooser, said = np.random.default_rng(0), visitor_voice("Where can I park my car?")
    loud = np.flatnonzero(np.abs(said) > 0.05 * np.abs(said).max())
    sound = np.pad(said[loud[0] : loud[-1]], 2 * RATE_HZ)
    sound[-RATE_HZ : -RATE_HZ + 300] = 0.3  # a click
    start, end = speech_span(acoustics.mix(sound, chooser.standard_normal(len(sound)), above_db, chooser))
    assert abs(start - 2 * RATE_HZ) < 0.1 * RATE_HZ and abs(len(sound) - 2 * RATE_HZ - end) < 0.12 * RATE_HZ
