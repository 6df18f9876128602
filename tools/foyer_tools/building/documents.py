"""Indexes a venue's documents for search."""

from pathlib import Path

from foyer.answering.reply import Passage
from foyer.answering.search import INDEX
from foyer_tools.building.writer import BundleWriter


def add_documents(venue_folder: Path, writer: BundleWriter) -> None:
    passages = [
        Passage(path.relative_to(venue_folder).as_posix(), path.stem, paragraph)
        for path in sorted(venue_folder.glob("documents/**/*"))
        if path.suffix in {".md", ".txt"}
        for paragraph in path.read_text(encoding="utf-8").split("\n\n")
    ]
    if passages:
        writer.write_json(INDEX, passages)
