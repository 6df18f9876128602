"""Reads a venue's folder as its author saved it, and finds everything that is wrong with it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from foyer.core.templates import TIMED_FORMS, placeholders
from foyer.core.venue import Answer, Venue
from foyer.language.loading import language_of
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader.answer_checks import AnswerChecks
from foyer_tools.venue_reader.answers import read_answers, with_ids
from foyer_tools.venue_reader.calendars import read_calendars
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.editions import read_edition
from foyer_tools.venue_reader.editions.columns import with_translations
from foyer_tools.venue_reader.editions.fingerprints import Fingerprints
from foyer_tools.venue_reader.editions.outdated import current_settings, current_tables
from foyer_tools.venue_reader.events import read_events
from foyer_tools.venue_reader.examples import find_untaught, read_examples
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.folder import SETTINGS_FILE, Folder
from foyer_tools.venue_reader.hours import read_hours
from foyer_tools.venue_reader.layouts import LAYOUTS
from foyer_tools.venue_reader.leftovers import find_leftovers
from foyer_tools.venue_reader.lexicon import read_kiosks, read_lexicon
from foyer_tools.venue_reader.path_checks import check_paths
from foyer_tools.venue_reader.paths import read_paths
from foyer_tools.venue_reader.places import Places
from foyer_tools.venue_reader.pronunciations import read_pronunciations
from foyer_tools.venue_reader.rulings import read_rulings, ruled_examples
from foyer_tools.venue_reader.settings import SettingsFile, read_settings
from foyer_tools.venue_reader.taught import by_language, labelled_examples, new_answers, read_taught, with_new_names
from foyer_tools.venue_reader.timetables import read_timetables

_DATED_TABLES = ("answers", "hours", "events", "paths", "departures")


@dataclass(frozen=True)
class Reading:
    """A venue, with the rows that it was read from."""

    folder: Path
    venue: Venue
    problems: Problems
    settings_file: SettingsFile
    tables: dict[str, list[Row]]
    answers: dict[Place, Answer]  # the author's own


def read_venue(folder: Path) -> Venue:
    """Raises FoyerError with every error, one a line."""
    venue, problems = review_venue(folder)
    problems.raise_errors()
    return venue


def review_venue(path: Path) -> tuple[Venue, Problems]:
    """The venue is fit to build only if the problems hold no errors."""
    reading = read_folder(path)
    return reading.venue, reading.problems


def read_folder(path: Path) -> Reading:
    problems = Problems()
    folder = Folder(path, problems)
    files = Files(path, problems)
    settings_file = read_settings(folder.settings_file, files, problems)
    settings, setting_places = settings_file.settings, settings_file.places
    settings_are_whole = not problems.errors
    language = language_of(settings)
    text = language.text
    languages = settings_file.languages
    as_saved = folder.read_tables(settings.languages[0])
    tables = {name: with_translations(rows, LAYOUTS[name], languages, problems) for name, rows in as_saved.items()}
    tables["answers"] = with_ids(tables["answers"], text)
    taught = read_taught(path, problems)
    taught_answers = with_translations(taught["answers"], LAYOUTS["answers"], languages, problems)
    tables["answers"] += list(new_answers(taught_answers, tables["answers"], problems))
    labels, names = (by_language(taught[name], settings.languages, problems) for name in ("labels", "names"))
    cells = Cells(settings, (row for name in _DATED_TABLES for row in tables[name]), problems)
    inherited = language.builtin_answers(settings)

    default = settings.languages[0]
    lexicon = with_new_names(read_lexicon(tables["lexicon"], cells, files, text), names[default], text, problems)
    kiosks = read_kiosks(tables["kiosks"], cells, files)
    places = Places(lexicon, settings.name, text, problems)
    hours = read_hours(tables["hours"], cells, places)
    events = read_events(tables["events"], cells, places)
    events += read_calendars(path, settings, places, events, problems)
    answers = read_answers(tables["answers"], cells, files, kiosks, inherited)
    examples, inherited_examples = read_examples(tables, answers, inherited, text, problems)
    written = (*(example for _, example in examples), *inherited_examples)
    labelled = labelled_examples(labels[default], (*answers.values(), *inherited), written, text, problems)
    examples_are_whole = not problems.errors
    rulings = read_rulings(tables["needs"], taught["needs"], answers.values(), problems)
    entries = (*lexicon, *places.added)
    paths = read_paths(tables, entries, kiosks, cells, files, path)
    venue = Venue(
        settings,
        (*answers.values(), *_not_rewritten(inherited, answers.values())),
        (*written, *labelled, *ruled_examples(rulings, (*written, *labelled), entries, language)),
        entries,
        tuple(hours),
        tuple(events),
        tuple(kiosks),
        tuple(rulings),
        paths.points,
        tuple(paths.rows.values()),
        paths.map_shapes,
        pronunciations=read_pronunciations(tables["pronunciations"], cells),
    )
    settings_place, errors = Place(str(folder.settings_file or path / SETTINGS_FILE)), len(problems.errors)
    stops_place = setting_places.get("stops", settings_place)
    venue = replace(venue, feeds=read_timetables(path, tables["departures"], venue, stops_place, cells, language))
    has_bad_timetable = len(problems.errors) > errors or folder.is_unreadable("departures", tables["departures"])
    if paths.rows and len(paths.rows) == len(tables["paths"]):
        check_paths(venue, paths.rows, problems)

    editions: tuple[Venue, ...] = ()
    if further := settings.languages[1:]:
        fingerprints = Fingerprints(path, problems)
        rows, file = current_tables(tables, fingerprints), current_settings(settings_file, fingerprints)
        editions = tuple(
            read_edition(venue, file.in_language(tag), answers, rows, labels[tag], names[tag], cells, files)
            for tag in further
        )
    in_any_language = (*written, *labelled, *(example for edition in editions for example in edition.examples))
    find_untaught(answers, {example.id for example in in_any_language}, examples_are_whole, problems)

    checks = AnswerChecks(venue, language.speech, problems)
    if not has_bad_timetable and not any(
        folder.is_unreadable(name, tables[name]) for name in ("lexicon", "hours", "kiosks", "paths")
    ):
        for place, answer in answers.items():
            checks.check_answer(place, answer)
        for place, example in examples:
            checks.check_example(place, example)
    for fact in settings.facts:
        checks.check_speech(setting_places["facts"], fact)
    if settings_are_whole and not settings.timezone and (timed := next(_timed(answers), None)):
        cause = f'add a line such as timezone = "Europe/London", since an answer depends on the time ({timed})'
        problems.error(settings_place, cause)
    if settings_are_whole:
        find_leftovers(path, settings, setting_places, tables, files.names, problems)
    return Reading(path, replace(venue, editions=editions), problems, settings_file, tables, answers)


def _not_rewritten(inherited: Iterable[Answer], own: Iterable[Answer]) -> list[Answer]:
    """A built-in answer stays behind a row of the author's that holds only at some times, or for some visitors."""
    general = {answer.id for answer in own if answer.text and not (answer.starts or answer.expires or answer.kiosk)}
    return [answer for answer in inherited if answer.id not in general]


def _timed(answers: dict[Place, Answer]) -> Iterator[Place]:
    for place, answer in answers.items():
        forms = {placeholder.form for placeholder in placeholders(f"{answer.text} {answer.child_text}")}
        if answer.starts or answer.expires or forms & TIMED_FORMS:
            yield place
