"""Leaves out the translations that are older than their originals, since they may now be untrue."""

from collections.abc import Mapping
from dataclasses import replace

from foyer_tools.tables.layout import AUTHORS_OWN, Row
from foyer_tools.venue_reader.editions.answers import TEXTS
from foyer_tools.venue_reader.editions.fingerprints import Fingerprints
from foyer_tools.venue_reader.settings import SettingsFile

NOT_FACTS = frozenset({"kind", "say_as", *AUTHORS_OWN})
SAID_SETTINGS = ("help_place", "facts")
_SAID = {"answers": (*TEXTS, "topic"), "waypoints": ("floor",), "events": ("title", "description", "place")}


def as_text(setting: str | tuple[str, ...]) -> str:
    return "\n".join(setting) if isinstance(setting, tuple) else setting


def current_tables(tables: Mapping[str, list[Row]], fingerprints: Fingerprints) -> dict[str, list[Row]]:
    def current(table: str, row: Row) -> Row:
        def is_old(code: str, column: str, text: str) -> bool:
            return bool(row[column]) and _is_said(table, column) and fingerprints.is_old(code, text, row[column])

        kept = {
            code: {column: text for column, text in cells.items() if not is_old(code, column, text)}
            for code, cells in row.translations.items()
        }
        return row if kept == row.translations else replace(row, translations=kept)

    return {table: [current(table, row) for row in rows] for table, rows in tables.items()}


def current_settings(file: SettingsFile, fingerprints: Fingerprints) -> SettingsFile:
    def is_old(code: str, name: str, value: str | tuple[str, ...]) -> bool:
        original = as_text(getattr(file.settings, name)) if name in SAID_SETTINGS else ""
        return bool(original) and fingerprints.is_old(code, as_text(value), original)

    kept = {
        code: {name: value for name, value in own.items() if not is_old(code, name, value)}
        for code, own in file.translations.items()
    }
    return replace(file, translations=kept)


def _is_said(table: str, column: str) -> bool:
    """Questions and other names are only listened for, so they stay."""
    if table in ("lexicon", "kiosks"):
        return column not in NOT_FACTS and column != "also_called"
    return column in _SAID.get(table, ())
