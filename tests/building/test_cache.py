import os
import time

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
