"""Turns a venue into a bundle, step by step."""

import sys
from pathlib import Path

from foyer.core.bundle import VENUE, Bundle
from foyer.core.errors import FoyerError
from foyer.core.venue import Settings
from foyer.language.loading import language_of
from foyer_models.examples.example_set import ExampleSet
from foyer_models.pretrained.catalogue import fetch, licence_list
from foyer_models.pretrained.exported import FOR_SEARCH, FOR_TUNING
from foyer_tools.building.documents import add_documents
from foyer_tools.building.hearing import add_hearing, pretrained_for_hearing
from foyer_tools.building.pages import add_pages
from foyer_tools.building.selftest import add_selftest
from foyer_tools.building.sentences_to_render import fixed_texts
from foyer_tools.building.sources import digest_sources, note_build
from foyer_tools.building.speech import add_voice
from foyer_tools.building.understanding import add_understanding
from foyer_tools.building.writer import write_bundle
from foyer_tools.venue_reader import review_venue
from foyer_tools.venue_reader.files import HOMES


def build_bundle(venue_folder: Path, destination: Path, *, render_speech: bool = True) -> list[str]:
    """Returns advice for the author. The last bundle at `destination` stays whole unless this one is finished.

    Without `render_speech` each sentence is synthesised as it is said, which a laptop does at once and a Pi does not.
    """
    venue, problems = review_venue(venue_folder)
    problems.raise_errors()
    if any(destination.resolve().is_relative_to((venue_folder / home).resolve()) for home in HOMES):
        raise FoyerError(f"{destination}: the next build would copy a bundle here into itself; choose another folder")
    language = language_of(venue.settings)
    sources = digest_sources(venue_folder, venue)  # first, so that a change during the build counts as later
    with write_bundle(destination) as writer:
        models = _models(venue.settings)
        for name in models:  # a missing model should stop the build now, not after minutes of training
            fetch(name)
        writer.path("LICENCES.txt").write_text(licence_list(models), encoding="utf-8")
        writer.write_json(VENUE, venue)
        add_pages(venue, venue_folder, language.tag, writer, problems)
        add_documents(venue_folder, language.search, writer, problems)
        for warning in problems.warnings:
            print(warning, file=sys.stderr)
        example_set = ExampleSet(venue, language)
        advice = add_understanding(example_set, venue.settings.classifier, writer)
        add_hearing(venue, example_set, writer)
        add_voice(venue.settings.voice, fixed_texts(venue, language) if render_speech else (), language.speech, writer)
        add_selftest(example_set, writer)
    note_build(venue_folder, Bundle(destination), sources)
    return advice


def _models(settings: Settings) -> list[str]:
    encoders = [FOR_SEARCH, FOR_TUNING]
    return [*encoders, *pretrained_for_hearing(settings), settings.voice]
