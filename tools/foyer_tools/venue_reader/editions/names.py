"""An edition's lexicon and kiosks, and the tables that refer to their names."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from foyer.core.templates import fold
from foyer.core.venue import Entry, Event, Kiosk, Venue
from foyer.language.text import TextRules
from foyer_tools.tables.layout import Layout, Row
from foyer_tools.tables.problems import Place, quoted
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.editions.glossary import NAMED_TABLES, Glossary, is_worded
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import KIOSKS, LEXICON, MAX_ANSWER_LETTERS, MAX_NAME_LETTERS
from foyer_tools.venue_reader.lexicon import other_names, read_facts

_NO_ROW = Row(Place(""), {})


class Renaming:
    def __init__(
        self, tables: Mapping[str, list[Row]], code: str, rules: TextRules, cells: Cells, files: Files
    ) -> None:
        self.glossary = Glossary(tables, code)
        self.untranslated_of_kiosks: set[str] = set()
        self._tables, self._code, self._rules, self._cells, self._files = tables, code, rules, cells, files

    def renamed(self, venue: Venue) -> Venue:
        name, text = self.glossary.name, self.glossary.text
        self._check_names(venue)
        return replace(
            venue,
            lexicon=tuple(self._lexicon(venue)),
            kiosks=tuple(self._kiosks(venue)),
            hours=tuple(replace(row, place=row.place and name(row.place)) for row in venue.hours),
            events=tuple(self._events(venue)),
            points=tuple(
                replace(
                    one, name=name(one.name), floor=text("floor", one.floor), building=text("building", one.building)
                )
                for one in venue.points
            ),
            paths=tuple(replace(path, start=name(path.start), end=name(path.end)) for path in venue.paths),
        )

    def _lexicon(self, venue: Venue) -> Iterator[Entry]:
        rows = {(fold(row["kind"].rstrip(".")), fold(row["name"])): row for row in self._tables["lexicon"]}
        for entry in venue.lexicon:
            row = rows.get((fold(entry.kind), fold(entry.name)), _NO_ROW).in_language(self._code)
            name = row["name"].replace("\n", " ") or self.glossary.name(entry.name)
            also_called = (*other_names(row, self._cells, self._rules), *[entry.name] * (name != entry.name))
            facts, untranslated = self._facts(entry.facts, row, LEXICON)
            say_as = self._cells.text(row, "say_as", MAX_NAME_LETTERS)
            yield Entry(entry.kind, name, also_called, say_as, facts, entry.name, untranslated)

    def _kiosks(self, venue: Venue) -> Iterator[Kiosk]:
        rows = {fold(row["name"]): row.in_language(self._code) for row in self._tables["kiosks"]}
        for kiosk in venue.kiosks:
            facts, untranslated = self._facts(kiosk.facts, rows.get(fold(kiosk.name), _NO_ROW), KIOSKS)
            self.untranslated_of_kiosks.update(map(fold, untranslated))
            yield Kiosk(self.glossary.name(kiosk.name), facts)

    def _facts(self, plain: dict[str, str], row: Row, layout: Layout) -> tuple[dict[str, str], tuple[str, ...]]:
        """And those that are still in the default language's words."""
        own = read_facts(row, layout, self._cells, self._files)
        for fact in own.keys() - plain.keys():
            cause = f"{quoted(f'{fact}:{self._code}')} is not read while {quoted(fact)} is empty; fill that in"
            self._cells.problems.warn(row.place, cause)
        worded = [fact for fact, value in plain.items() if is_worded(fact, value) or fact in ("floor", "level")]
        found = {fact: self.glossary.find(fact, plain[fact]) for fact in worded} | own
        facts = {fact: found.get(fact) or value for fact, value in plain.items()}
        return facts, tuple(fact for fact in worded if not found[fact] and is_worded(fact, plain[fact]))

    def _events(self, venue: Venue) -> Iterator[Event]:
        for row in self._tables["events"]:
            for column in (own := row.in_language(self._code)).cells:
                self._cells.text(own, column, MAX_ANSWER_LETTERS if column == "description" else MAX_NAME_LETTERS)
        text, names = self.glossary.text, {entry.name for entry in venue.lexicon}
        places = {event.place for event in venue.events}
        where = {place: self.glossary.name(place) if place in names else text("place", place) for place in places}
        for event in venue.events:
            # An untranslated description is left out, or it would be read in the wrong voice.
            description = self.glossary.find("description", event.description) or ""
            title = text("title", event.title).replace("\n", " ")
            yield replace(event, title=title, place=where[event.place], description=description)

    def _check_names(self, venue: Venue) -> None:
        """Hours and paths find a thing by its name alone, so two that have either cannot share one."""
        linked = {fold(name) for name in (*(row.place or "" for row in venue.hours), *(p.name for p in venue.points))}
        owners: dict[str, list[Row]] = {}
        for row in (row for table in NAMED_TABLES for row in self._tables[table]):
            own = self._cells.text(row.in_language(self._code), "name", MAX_NAME_LETTERS)
            if own and not self._rules.plain(own):
                self._cells.problems.error(row.place, f"the name {quoted(own)} has no words that a visitor could say")
            name = own or self.glossary.name(row["name"])
            for other in (others := owners.setdefault(fold(name), []))[:1]:
                both = {fold(row["name"]), fold(other["name"])}
                if len(both) == 2 and (both & linked or fold(row["kind"]) == fold(other["kind"])):
                    cause = f"{quoted(row['name'])} and {quoted(other['name'])} are both called {quoted(name)}"
                    self._cells.problems.error(row.place, f"{cause}; give each its own `name:{self._code}`")
            others.append(row)
