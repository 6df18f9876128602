"""Reads a tests file: inputs, each with the answer and the slots that it should get."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.venue import Venue, is_builtin
from foyer.language.loading import language_of
from foyer.understanding.lexicon import names_of
from foyer_tools.tables.csv_file import read_csv
from foyer_tools.tables.layout import Column, Layout, Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.typed_dates import NO, YES

COLUMNS = (
    Column("input", required=True, also=("question",)),
    Column("id", required=True),
    Column("slots"),
    Column("urgent"),
)
LAYOUT = Layout("tests", COLUMNS, open_ended=True)


@dataclass(frozen=True)
class Case:
    place: Place
    input: str  # a question, or a sound file relative to the tests file
    id: str | None  # None: it must not be answered
    slots: dict[str, str]  # lexicon names by kind
    also: tuple[str, ...] = ()  # further answers that are wanted
    urgent: bool = False  # the visitor must be sent to help


def read_tests(path: Path, venue: Venue, problems: Problems) -> list[Case]:
    """A row that cannot be scored goes into `problems`. Raises when no row is left."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise FoyerError(f'{path}: tests are read from a CSV file; save this sheet as "CSV UTF-8"')
    rows = read_csv(path, LAYOUT, problems)
    damaged = {problem.place for problem in problems.errors}
    labels, cases = _Labels(venue), []
    for row in rows:
        try:
            cases += [] if row.place in damaged else [labels.case(row)]
        except FoyerError as error:
            problems.error(row.place, str(error))
    if not cases:
        problems.raise_errors()
        raise FoyerError(f"{path}: there are no tests; give it the headings input and id, and a row for each question")
    return cases


class _Labels:
    """Turns labels as people type them into the venue's own ids, kinds and plain names."""

    def __init__(self, venue: Venue) -> None:
        self._editions = (venue, *venue.editions)
        self._ids = {answer.id for answer in venue.answers if not is_builtin(answer.id)}
        self._names: dict[str, list[str]] = {}
        for entry in venue.lexicon:
            self._names.setdefault(entry.kind, []).append(entry.name)
        self._other_names: dict[str, dict[tuple[str, str], str]] = {}  # by language

    def case(self, row: Row) -> Case:
        if not row["input"]:
            raise FoyerError("the input is empty; type a question, or name a sound file")
        if is_builtin(row["id"]):
            raise FoyerError(
                f"{quoted(row['id'])} is built in; leave the id empty where none of the venue's answers fits"
            )
        if row["slots"] and not row["id"]:
            raise FoyerError("it has slots but no id; add the id, or empty the slots if it must not be answered")
        if (urgent := row["urgent"].casefold()) not in ("", *YES, *NO):
            raise FoyerError(
                f"urgent {quoted(row['urgent'])} should be 1 where the visitor must be sent to help, or empty"
            )
        is_one_id = any(known.casefold() == row["id"].casefold() for known in self._ids)  # it may have a plus in it
        typed_ids = [row["id"]] if is_one_id else filter(None, map(str.strip, row["id"].split("+")))
        first, *also = [_one_of(self._ids, typed, "no answer has the id") for typed in typed_ids] or [""]
        return Case(row.place, row["input"], first or None, self._slots(row["slots"]), tuple(also), urgent in YES)

    def _slots(self, cell: str) -> dict[str, str]:
        slots = {}
        for pair in filter(str.strip, cell.replace("\n", ";").split(";")):
            typed_kind, _, typed_name = map(str.strip, pair.partition("="))
            if not (typed_kind and typed_name):
                raise FoyerError(f"{quoted(pair)} is not a slot; write slots as kind=name; kind=name")
            kind = _one_of(self._names, typed_kind, "the lexicon has no kind")
            if kind in slots:
                raise FoyerError(f"{quoted(kind)} is labelled twice; a question has one slot of each kind")
            names = self._names[kind]
            found = (self._called(edition, kind, typed_name) for edition in self._editions)
            if not (name := typed_name if typed_name in names else next(filter(None, found), None)):
                advice = suggestion(typed_name, names)
                raise FoyerError(f"the lexicon has no {kind} called {quoted(typed_name)}{advice}")
            slots[kind] = name
        return slots

    def _called(self, edition: Venue, kind: str, typed: str) -> str | None:
        plain = language_of(edition.settings).text.plain
        if edition.language not in self._other_names:
            self._other_names[edition.language] = {
                (entry.kind, plain(name)): entry.plain_name or entry.name
                for entry in reversed(edition.lexicon)
                for name in names_of(entry)
            }
        return self._other_names[edition.language].get((kind, plain(typed)))


def _one_of(known: Collection[str], typed: str, complaint: str) -> str:
    matches = [typed] if typed in known else [name for name in known if name.casefold() == typed.casefold()]
    if len(matches) != 1:
        raise FoyerError(f"{complaint} {quoted(typed)}{suggestion(typed, sorted(known))}")
    return matches[0]
