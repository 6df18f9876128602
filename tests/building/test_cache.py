import os
import time

import time_machine

from foyer_models.cache import UNUSED_S, cached


def test_a_new_result_clears_away_only_those_that_have_long_gone_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_CACHE", str(tmp_path))

    def result(name):
        return cached("step", name, lambda folder: (folder / "made").touch(), prune=True)

    forgotten, in_use, recent = map(result, "abc")
    for folder in (forgotten, in_use):
        os.utime(folder, (time.time() - UNUSED_S - 1,) * 2)
    result("b")
    newest = result("d")
    assert set((tmp_path / "step").iterdir()) == {in_use, recent, newest}


def test_a_clock_that_is_far_ahead_does_not_clear_a_step_out(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_CACHE", str(tmp_path))
    first = cached("step", "a", lambda folder: None, prune=True)
    with time_machine.travel(time.time() + 12 * UNUSED_S):
        cached("step", "b", lambda folder: None, prune=True)
    assert first.exists()
