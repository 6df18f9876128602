"""Opens the author's tables for editing, wherever each is kept."""

from collections.abc import Mapping
from pathlib import Path

from foyer_tools.tables.editing.tables import Table
from foyer_tools.tables.layout import Layout
from foyer_tools.tables.problems import Problems
from foyer_tools.tables.workbook import read_workbook
from foyer_tools.venue_reader.folder import TEXT_SUFFIXES, WORKBOOKS


def open_tables(folder: Path, layouts: Mapping[str, Layout]) -> dict[str, Table]:
    """One that the venue lacks will be a CSV file."""
    tables = {name: Table(layout, folder / f"{name}.csv") for name, layout in layouts.items()}
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        if (layout := layouts.get(path.stem.strip().lower())) and path.suffix.lower() in TEXT_SUFFIXES:
            tables[layout.name] = Table.of_csv(layout, path)
        elif path.name.lower() in WORKBOOKS:
            problems, content = Problems(), path.read_bytes()
            sheets = read_workbook(path, lambda title: title.strip().lower() in layouts, problems)
            problems.raise_errors()
            for title, sheet in sheets.items():
                if layout := layouts.get(title.strip().lower()):
                    tables[layout.name] = Table.of_sheet(layout, path, content, title, sheet)
    return tables
