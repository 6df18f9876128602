"""Windows's rules on files in use, played on Linux."""

import errno
import gc
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest

from foyer.app.pipeline import Pipeline
from foyer.core import held_files
from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer_models.cache import cached
from foyer_tools.building.build import build_bundle
from support.documents import write_zim
from support.servicing import small_bundle
from support.tuned_venue import write_tuned_venue

ACCESS_DENIED = 5


def held_in(folder):
    """The files there that this process has mapped or open."""
    names = [line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()]
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            names.append(str(descriptor.readlink()))
    return {Path(name).name for name in names if Path(name).is_relative_to(folder)}


@pytest.fixture(scope="module")
def watched_build(tmp_path_factory):
    """A bundle, and what was held in each folder as the build renamed it."""
    folder, held, rename = tmp_path_factory.mktemp("held"), {}, Path.rename
    (write_tuned_venue(folder / "venue") / "documents").mkdir()
    (folder / "venue/documents/bees.txt").write_text("Our beehives give thirty jars of honey a year.")
    write_zim(folder / "venue/documents/wiki.zim", {"Otter": "<p>Otters eat fish, crabs and frogs.</p>"})

    def watched(source, target):
        held[target] = held_in(source)
        return rename(source, target)

    gc.disable()  # or a reference cycle might be cleared in time by luck
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "rename", watched)
            build_bundle(folder / "venue", folder / "bundle", render_speech=False)
    finally:
        gc.enable()
    return folder / "bundle", held


def test_a_build_holds_no_file_in_a_folder_that_it_renames(watched_build):
    bundle, held = watched_build
    assert bundle in held
    assert not any(held.values())


def test_on_windows_a_bundle_can_be_rebuilt_while_the_studio_or_the_demo_uses_it(watched_build, monkeypatch):
    def held_while_in_use(with_sound):
        pipeline = Pipeline(Bundle(watched_build[0]))
        assert "crabs" in pipeline.visit().answer_text("what do otters eat").text
        if with_sound:
            pipeline.warm()
        return held_in(watched_build[0])

    with monkeypatch.context() as windows:
        windows.setattr(held_files, "MAY_HOLD", False)
        assert held_while_in_use(with_sound=True) == set()
    assert held_while_in_use(with_sound=False) == {"examples.npy", "vectors.npy", "wiki.zim"}  # to spare a Pi's memory


@pytest.fixture
def scanner(monkeypatch):
    """`scanner(times, chosen)` refuses each chosen rename or deletion so many times, as Windows would."""
    monkeypatch.setattr(time, "sleep", lambda seconds: None)

    def start(times, chosen=lambda path: True):
        refused = []

        def guarded(action):
            def attempt(path, *others, **options):
                if chosen(Path(path)) and refused.count(path) < times:
                    refused.append(path)
                    error = PermissionError(errno.EACCES, "Access is denied", path)
                    error.winerror = ACCESS_DENIED
                    raise error
                return action(path, *others, **options)

            return attempt

        for module, name in [(os, "rename"), (os, "replace"), (shutil, "rmtree")]:
            monkeypatch.setattr(module, name, guarded(getattr(module, name)))

    return start


def test_a_virus_scanner_only_delays_a_build_a_cached_step_and_a_record(tmp_path, scanner, monkeypatch):
    monkeypatch.setenv("FOYER_CACHE", str(tmp_path / "cache"))
    small_bundle(tmp_path / "bundle", "old")
    scanner(5)
    assert Bundle(small_bundle(tmp_path / "bundle", "new")).venue.answers[0].text == "new"
    assert (cached("step", 1, lambda folder: (folder / "made").touch()) / "made").exists()
    replace_file(tmp_path / "record", b"new")
    assert (tmp_path / "record").read_bytes() == b"new"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bundle", "cache", "record"]
    assert list((tmp_path / "cache/.making").iterdir()) == []


@pytest.mark.parametrize("is_the_old_one", [True, False])
def test_a_bundle_that_stays_in_use_is_left_whole_and_the_author_is_told(tmp_path, scanner, is_the_old_one):
    bundle = small_bundle(tmp_path / "bundle", "old")
    scanner(10**6, lambda path: path.name == "bundle" and (path == bundle) == is_the_old_one)
    with pytest.raises(FoyerError, match="close any window or program"):
        small_bundle(bundle, "new")
    assert Bundle(bundle).venue.answers[0].text == "old"


def test_a_cached_step_that_cannot_be_cleared_away_is_never_used_in_part(tmp_path, monkeypatch):
    monkeypatch.setenv("FOYER_CACHE", str(tmp_path))

    def result(name):
        return cached("step", name, lambda folder: (folder / "made").touch(), prune=True)

    def deletes_only_files(folder, **options):
        for path in Path(folder).rglob("made"):
            path.unlink()
        raise PermissionError

    os.utime(result("old"), (0, 0))
    monkeypatch.setattr(shutil, "rmtree", deletes_only_files)
    for name in "abc":
        result(name)
    assert (result("old") / "made").exists()


def test_other_refusals_are_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "sleep", pytest.fail)
    with pytest.raises(FileNotFoundError):
        held_files.move(tmp_path / "missing", tmp_path / "elsewhere")
