"""Matches the places named in `hours` and `events` with the lexicon's entries."""

from collections.abc import Collection

from foyer.core.venue import Entry
from foyer.language.text import TextRules
from foyer.understanding.lexicon import names_of
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Problems, nearest, quoted
from foyer_tools.venue_reader.layouts import MAX_NAME_LETTERS


class Places:
    def __init__(self, lexicon: Collection[Entry], venue_name: str, rules: TextRules, problems: Problems) -> None:
        self._rules = rules
        self._names = {self._key(name): entry.name for entry in lexicon for name in names_of(entry)}
        self._names |= {self._key(entry.name): entry.name for entry in lexicon}
        self._spellings = [entry.name for entry in lexicon]
        self._whole_venue = {"", "venue", self._key(venue_name)}
        self._problems = problems
        self.added: list[Entry] = []  # places that have hours and no row in the lexicon

    def spelling(self, written: str) -> str:
        """The lexicon's own name for it, if it has one."""
        return self._names.get(self._key(written), written)

    def with_hours(self, row: Row) -> str | None:
        """None for the venue itself."""
        written = row["place"][:MAX_NAME_LETTERS]
        if (key := self._key(written)) in self._names or key in self._whole_venue:
            return self._names.get(key)
        cause = f"the place {quoted(written)} is not in lexicon"
        if meant := nearest(written, self._spellings):
            self._problems.error(row.place, f"{cause}; did you mean {quoted(meant)}? If not, add it there")
        else:
            self._problems.warn(row.place, f"{cause}, so only its hours are known; for the whole venue, empty the cell")
            self.added.append(Entry("place", written))
        return self._names.setdefault(key, written)

    def _key(self, name: str) -> str:
        return self._rules.plain(name).removeprefix(f"{self._rules.definite_article} ")
