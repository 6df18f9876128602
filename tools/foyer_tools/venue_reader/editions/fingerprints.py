"""Remembers which original each translation stood beside, so as to tell when the original has changed since."""

import csv
import hashlib
import io
from collections.abc import Iterable
from pathlib import Path

from foyer.core.errors import FoyerError
from foyer.core.files import replace_file
from foyer_tools.tables.csv_file import read_csv
from foyer_tools.tables.layout import Column, Layout
from foyer_tools.tables.problems import Problems
from foyer_tools.venue_reader.taught import table_path

_COLUMNS = ("language", "translation", "original")
_LAYOUT = Layout("translations", tuple(Column(name, required=True) for name in _COLUMNS), max_rows=1_000_000)


def fingerprint(text: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "t" + hashlib.blake2b(text.encode(), digest_size=6).hexdigest()


class Fingerprints:
    """A translation is known by its words alone, so it keeps its record when its row is moved, renamed or redated."""

    def __init__(self, venue: Path, problems: Problems) -> None:
        self._path = table_path(venue, _LAYOUT.name)
        self._originals: dict[tuple[str, str], set[str]] = {}
        unread = Problems()
        for row in read_csv(self._path, _LAYOUT, unread) if self._path.exists() else ():
            self._originals.setdefault((row["language"], row["translation"]), set()).add(row["original"])
        for error in unread.errors[:1]:
            advice = "or delete the file, and every translation is taken to be up to date"
            problems.error(error.place, f"{error.cause}; {advice}")
        self._saved = self._rows()

    def follow(self, code: str, pairs: Iterable[tuple[str, str]]) -> None:
        """Takes all of a language's translations, each with its original. A new one is taken to be right."""
        now: dict[tuple[str, str], set[str]] = {}
        for translation, original in pairs:
            now.setdefault((code, fingerprint(translation)), set()).add(fingerprint(original))
        others = {key: originals for key, originals in self._originals.items() if key[0] != code}
        self._originals = others | {key: self._originals.get(key, originals) for key, originals in now.items()}

    def is_old(self, code: str, translation: str, original: str) -> bool:
        known = self._originals.get((code, fingerprint(translation)))
        return known is not None and fingerprint(original) not in known

    def confirm(self, code: str, translation: str, original: str) -> None:
        self._originals.setdefault((code, fingerprint(translation)), set()).add(fingerprint(original))

    def save(self) -> None:
        if (rows := self._rows()) == self._saved:
            return
        text = io.StringIO()
        csv.writer(text).writerows([_COLUMNS, *rows])
        try:
            self._path.parent.mkdir(exist_ok=True)
            replace_file(self._path, text.getvalue().encode(), mode=0o666)
        except OSError as error:
            raise FoyerError(f"{self._path}: cannot be written ({error.strerror})") from error
        self._saved = rows

    def _rows(self) -> list[tuple[str, ...]]:
        return sorted((*key, original) for key, originals in self._originals.items() for original in originals)
