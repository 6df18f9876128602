import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from foyer.core.templates import placeholders
from foyer.core.venue import is_builtin
from foyer_tools.importing import import_venue
from foyer_tools.venue_reader import read_venue


class Imported:
    """A venue that was imported, as `foyer check` reads it back."""

    def __init__(self, folder, files):
        self.folder = folder
        self.report = import_venue(folder, files)
        self.venue = read_venue(folder)
        self.answers = {answer.id: answer for answer in self.venue.answers if not is_builtin(answer.id)}
        first = {example.id: example.text for example in reversed(self.venue.examples)}
        plain = {first[id]: answer for id, answer in self.answers.items() if not placeholders(answer.text)}
        self.pairs = {question: answer.text for question, answer in plain.items()}
        self.topics = {question: answer.topic for question, answer in plain.items()}
        self.facts = {entry.name: dict(entry.facts) for entry in self.venue.lexicon}
        self.unplaced = [remark.text for remark in self.report.unplaced]


@pytest.fixture
def samples():
    return Path(__file__).with_name("samples")


@pytest.fixture
def imported(tmp_path):
    """Takes paths, and files to write by suffix: `html="<p>..."`."""
    numbers = count()

    def run(*paths, **contents):
        number = next(numbers)
        written = {tmp_path / f"faq{number}.{suffix}": text for suffix, text in contents.items()}
        for path, text in written.items():
            path.write_text(text, encoding="utf-8")
        return Imported(tmp_path / f"venue{number}", [*paths, *written])

    return run


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Saves files in another format, and returns the new ones."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = tmp_path_factory.mktemp("profile")

    def convert(suffix, *paths):
        folder = tmp_path_factory.mktemp("saved")
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", suffix, "--outdir"]
        options[:0] = ["--infilter=HTML (StarWriter)"] * (paths[0].suffix == ".html")
        subprocess.run(["soffice", *options, folder, *paths], check=True, capture_output=True, timeout=300)
        return [folder / f"{path.stem}.{suffix}" for path in paths]

    return convert
