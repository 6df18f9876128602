"""Turns a venue into a bundle, step by step."""

import sys
from pathlib import Path

from foyer.core.bundle import Bundle
from foyer.core.errors import FoyerError
from foyer.core.venue import Settings, code_of
from foyer.language.loading import language_of
from foyer_models.examples.example_set import example_sets
from foyer_models.pretrained.catalogue import fetch, licence_list
from foyer_models.pretrained.exported import FOR_SEARCH, FOR_TUNING, MULTILINGUAL
from foyer_tools.building.documents import add_documents
from foyer_tools.building.hearing import add_hearing, pretrained_for_hearing
from foyer_tools.building.pages import add_pages
from foyer_tools.building.selftest import add_selftest
from foyer_tools.building.sentences_to_render import fixed_texts
from foyer_tools.building.sources import digest_sources, note_build
from foyer_tools.building.speech import STAND_IN, add_voice, voice_of
from foyer_tools.building.understanding import add_understanding
from foyer_tools.building.word_table import add_word_table
from foyer_tools.building.writer import add_venue, write_bundle
from foyer_tools.tables.problems import counted
from foyer_tools.venue_reader import read_folder
from foyer_tools.venue_reader.editions.progress import review_translations
from foyer_tools.venue_reader.files import HOMES


def build_bundle(
    venue_folder: Path, destination: Path, *, render_speech: bool = True, stand_ins: bool = False
) -> list[str]:
    """Returns advice for the author. The last bundle at `destination` stays whole unless this one is finished.

    Without `render_speech` each sentence is synthesised as it is said, which a laptop does at once and a Pi does not.
    """
    reading = read_folder(venue_folder)
    venue, problems = reading.venue, reading.problems
    problems.raise_errors()
    if any(destination.resolve().is_relative_to((venue_folder / home).resolve()) for home in HOMES):
        raise FoyerError(f"{destination}: the next build would copy a bundle here into itself; choose another folder")
    language = language_of(venue.settings)
    sources = digest_sources(venue_folder, venue)  # first, so that a change during the build counts as later
    with write_bundle(destination) as writer:
        editions = venue, *venue.editions
        writers = [writer, *(writer.of_edition(edition.language) for edition in venue.editions)]
        voices = [voice_of(edition.settings, stand_ins) for edition in editions]
        models = [*_models(venue.settings), *(voice for voice in voices if voice != STAND_IN)]
        for name in models:  # a missing model should stop the build now, not after minutes of training
            fetch(name)
        writer.path("LICENCES.txt").write_text(licence_list(models), encoding="utf-8")
        add_venue(venue, writer)
        add_pages(venue, venue_folder, language.tag, writer, problems)
        add_documents(
            venue_folder, language.search, writer, problems, FOR_SEARCH if language.code == "en" else MULTILINGUAL
        )
        for warning in problems.warnings:
            print(warning, file=sys.stderr)
        taught = example_sets(venue)
        advice = add_understanding(taught, venue.settings.classifier, writer)
        add_word_table(taught, writer)
        add_hearing(taught, writer)
        for one, voice, own in zip(taught, voices, writers, strict=True):
            add_voice(voice, fixed_texts(one.venue, one.language) if render_speech else (), one.language.speech, own)
        add_selftest(taught[0], writer)
    note_build(venue_folder, Bundle(destination), sources)
    for tag, texts in review_translations(reading).items():
        if waiting := sum(text.state in ("old", "missing") for text in texts):
            advice.append(
                f"In {tag}, {counted(waiting, 'translation')} missing or out of date; `foyer check` lists them."
            )
    return advice


def _models(settings: Settings) -> list[str]:
    codes = list(map(code_of, settings.languages))
    encoders = [*[FOR_SEARCH, FOR_TUNING] * (codes[0] == "en"), *[MULTILINGUAL] * (codes != ["en"])]
    return [*encoders, *pretrained_for_hearing(settings)]
