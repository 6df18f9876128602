import json
import re
import subprocess
import sys

import pytest

from foyer.core.bundle import FORMAT_VERSION, MANIFEST, Bundle
from foyer.core.errors import FoyerError
from foyer_models.pretrained import catalogue
from foyer_tools.building.writer import write_bundle
from foyer_tools.cli import main


def write(folder, value):
    with write_bundle(folder) as writer:
        writer.write_json("part/value.json", value)
    return folder


def test_a_failed_build_leaves_the_last_bundle_whole(tmp_path):
    write(tmp_path / "bundle", 1)
    with pytest.raises(ZeroDivisionError), write_bundle(tmp_path / "bundle") as writer:
        writer.write_json("part/value.json", 1 / 0)
    assert Bundle(tmp_path / "bundle").read("part/value.json", int) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["bundle"]
    assert Bundle(write(tmp_path / "bundle", 2)).read("part/value.json", int) == 2


@pytest.mark.parametrize("is_bundle", [False, True])
def test_a_build_never_deletes_the_users_own_files(tmp_path, is_bundle):
    folder = write(tmp_path / "bundle", 1) if is_bundle else tmp_path
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(FoyerError, match=r"would delete notes\.txt"):
        write(folder, 2)
    assert (folder / "notes.txt").read_text() == "mine"


def edit_manifest(folder, **changes):
    (folder / MANIFEST).write_text(json.dumps(json.loads((folder / MANIFEST).read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "part/value.json").write_text("2"), "does not match its checksum"),
        (lambda folder: (folder / "part/value.json").unlink(), "is missing"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "is malformed"),
        (lambda folder: (folder / MANIFEST).unlink(), "not a bundle"),
        (lambda folder: edit_manifest(folder, format=FORMAT_VERSION + 1, files=7), "upgrade Foyer"),
        (lambda folder: edit_manifest(folder, files={"../outside": "0"}), "lies outside"),
    ],
)
def test_a_damaged_or_newer_bundle_gets_one_line(tmp_path, capsys, damage, cause):
    damage(folder := write(tmp_path / "bundle", 1))
    assert main(["ask", str(folder), "hello"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and str(folder) in line


def test_a_missing_venue_gets_one_line_and_no_bundle(tmp_path, capsys):
    assert main(["build", str(tmp_path / "nowhere"), "-o", str(tmp_path / "bundle")]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_models_come_from_a_named_folder_and_are_pinned(tmp_path, monkeypatch):
    assert main(["models", "silero", "--save", str(tmp_path)]) == 0
    monkeypatch.setenv(catalogue.FOLDER_VARIABLE, str(tmp_path))
    (path,) = catalogue.fetch.__wrapped__("silero").values()
    assert path.is_relative_to(tmp_path)
    path.write_bytes(b"something else")
    with pytest.raises(FoyerError, match="not the file that Foyer pins"):
        catalogue.fetch.__wrapped__("silero")


def test_a_voice_that_cannot_be_had_does_not_stop_the_other_models_being_saved(tmp_path, monkeypatch, capsys):
    have, saved, swedish = tmp_path / "have", tmp_path / "saved", "sv_SE-nst-medium"
    assert main(["models", "silero", "--save", str(have)]) == 0
    monkeypatch.setenv(catalogue.FOLDER_VARIABLE, str(have))
    monkeypatch.setattr("foyer_tools.commands.models.fetch", catalogue.fetch.__wrapped__)
    listed = dict.fromkeys([swedish, "silero"])
    monkeypatch.setattr("foyer_tools.commands.models.catalogue", lambda: listed)
    assert main(["models", "--save", str(saved)]) == 0
    assert f"Not saved: {swedish}, which a venue in sv needs" in capsys.readouterr().err
    assert [path.name for path in saved.iterdir()] == ["silero"]
    assert main(["models", swedish, "--save", str(saved)]) == 1
    listed["minilm"] = None
    assert main(["models", "--save", str(saved)]) == 1


def test_a_bundle_lists_its_models_licences(starter_bundle):
    licences = Bundle(starter_bundle).path("LICENCES.txt").read_text()
    assert len(re.findall(r"Licence: (MIT|Apache)", licences)) == 6


def test_the_kiosks_side_imports_nothing_of_the_laptops():
    script = """
import importlib, pkgutil, sys, foyer
for module in pkgutil.walk_packages(foyer.__path__, "foyer."):
    importlib.import_module(module.name)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in loaded
    assert not {"foyer_models", "foyer_tools", "sklearn", "scipy", "jax"} & set(loaded)
