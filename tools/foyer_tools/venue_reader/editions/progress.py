"""Lists what there is to translate, and how each translation stands. What matters most comes first."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from foyer.core.errors import FoyerError
from foyer.core.templates import fold
from foyer.core.venue import Answer, code_of
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.venue_reader import Reading
from foyer_tools.venue_reader.calendars import HOME as CALENDARS
from foyer_tools.venue_reader.editions.answers import TEXTS, needs_translating
from foyer_tools.venue_reader.editions.fingerprints import Fingerprints
from foyer_tools.venue_reader.editions.glossary import Glossary, is_worded
from foyer_tools.venue_reader.editions.outdated import NOT_FACTS, SAID_SETTINGS, as_text

State = Literal["old", "missing", "done", "optional"]
Priority = Literal["emergency", "notice", ""]

SETTINGS = "settings"  # stands for a table
_ORDER = ("emergency", "notice", "", "old", "missing", "done", "optional")
_OPTIONAL = ("questions", "also_called")


@dataclass(frozen=True)
class Text:
    """A cell or a setting, in one further language."""

    table: str
    place: Place  # with no row, for an event from a calendar
    subject: str  # its row's id, name or title
    column: str
    original: str
    translation: str
    priority: Priority = ""
    state: State = "done"


def review_translations(reading: Reading, now: datetime | None = None) -> dict[str, list[Text]]:
    """By tag. It notes new translations in the venue's folder, unless errors may have hidden some."""
    if not reading.venue.editions:
        return {}
    fingerprints, texts = Fingerprints(reading.folder, unread := Problems()), {}
    unread.raise_errors()
    for tag in reading.venue.settings.languages[1:]:
        code = code_of(tag)
        found = [*_of_settings(reading, code), *_of_answers(reading, code, now or datetime.now())]
        found += _of_short_texts(reading, code)
        fingerprints.follow(code, ((text.translation, text.original) for text in found if text.translation))
        judged = (replace(text, state=_state(text, code, fingerprints)) for text in found)
        texts[tag] = sorted(judged, key=lambda text: (_ORDER.index(text.priority), _ORDER.index(text.state)))
    if not reading.problems.errors:
        with suppress(FoyerError):  # a venue that is read-only can still be checked
            fingerprints.save()
    return texts


def _state(text: Text, code: str, fingerprints: Fingerprints) -> State:
    if text.column in _OPTIONAL or (text.table == SETTINGS and text.column == "name"):
        return "optional"
    if not text.translation:
        return "missing"
    return "old" if fingerprints.is_old(code, text.translation, text.original) else "done"


def _of_settings(reading: Reading, code: str) -> Iterator[Text]:
    file, glossary = reading.settings_file, Glossary(reading.tables, code)
    own = file.translations.get(code, {})
    for name in (*SAID_SETTINGS, "name"):
        original, translation = as_text(getattr(file.settings, name)), as_text(own.get(name, ""))
        if original and (translation or not glossary.find("name", original)):
            priority: Priority = "emergency" if name == "help_place" else ""
            yield Text(SETTINGS, file.places[name], "venue.toml", name, original, translation, priority)


def _of_answers(reading: Reading, code: str, now: datetime) -> Iterator[Text]:
    for row in reading.tables["answers"]:
        if not (answer := reading.answers.get(row.place)):
            continue
        own, is_over = row.in_language(code), answer.expires is not None and answer.expires <= now
        for column in TEXTS:
            if own[column] or (needs_translating(row[column]) and not is_over):
                priority = "" if is_over else _priority(answer)
                yield Text("answers", row.place, answer.id, column, row[column], own[column], priority)
        if row["questions"] or own["questions"]:
            yield Text("answers", row.place, answer.id, "questions", row["questions"], own["questions"])


def _priority(answer: Answer) -> Priority:
    return "emergency" if answer.mood == "urgent" else "notice" if answer.starts or answer.expires else ""


def _of_short_texts(reading: Reading, code: str) -> Iterator[Text]:
    """One translation serves every row, so each is asked for once."""
    glossary, asked = Glossary(reading.tables, code), set[tuple[str, str]]()
    names = {fold(entry.name) for entry in reading.venue.lexicon}
    for table, row, subject, columns in _rows(reading):
        own = row.in_language(code)
        for column in filter(row.cells.get, columns):
            key = ("name" if fold(row[column]) in names else column, fold(row[column]))
            is_wanted = is_worded(column, row[column]) and not glossary.find(column, row[column])
            if own[column] or (is_wanted and key not in asked):
                asked.add(key)
                yield Text(table, row.place, subject, column, row[column], own[column])


def _rows(reading: Reading) -> Iterator[tuple[str, Row, str, list[str]]]:
    tables = reading.tables
    for table in ("lexicon", "kiosks"):
        for row in tables[table]:
            yield table, row, row["name"], [column for column in row.cells if column not in NOT_FACTS]
    yield from (("answers", row, row["id"], ["topic"]) for row in tables["answers"])
    yield from (("waypoints", row, row["name"], ["floor"]) for row in tables["waypoints"])
    told = ["title", "description", "place"]
    names = {fold(name) for entry in reading.venue.lexicon for name in entry.also_called}
    for row in tables["events"]:
        yield "events", row, row["title"], told[:2] if fold(row["place"]) in names else told
    calendars = Place(str(reading.folder / CALENDARS))
    for cells in dict.fromkeys((event.title, event.description, event.place) for event in reading.venue.events):
        yield "events", Row(calendars, dict(zip(told, cells, strict=True))), cells[0], told
