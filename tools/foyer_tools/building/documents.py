"""Indexes a venue's documents for search, by their words and by their meaning."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from foyer.core.encoder import encoder_for_many_texts
from foyer.core.inference import on_all_cores
from foyer.core.model_info import MODEL_INFO
from foyer.language.search_rules import SearchRules
from foyer.search.index import ARCHIVES, ENCODER, INDEX, PASSAGES_TABLE, VECTOR_SCALE, VECTORS, index_words
from foyer.search.passages import Document, cut
from foyer_models.cache import cached
from foyer_models.pretrained.exported import FOR_SEARCH, encoder_info, frozen_encoder
from foyer_models.progress import progress
from foyer_tools.building.writer import BundleWriter
from foyer_tools.tables.problems import Place, Problems
from foyer_tools.visible import READABLE, read_blocks

FOLDER = "documents"
MAX_PASSAGES = 100_000  # about 7,000 full pages
MAX_ZIM_BYTES = 4 * 2**30 - 1  # the largest file that a FAT32 stick holds
# Their authors expect them to be searched, so passing over them would be a silent loss.
OFFICE_FILES = {".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".xls", ".xlsx", ".ods", ".epub"}


def check_documents(
    venue_folder: Path, rules: SearchRules, problems: Problems
) -> tuple[dict[str, Document], list[str]]:
    """Reads the documents, with no model. Returns them by their names in a bundle, and the names of the ZIM files."""
    documents, archives = {}, []
    for path in _files(venue_folder / FOLDER):
        name, suffix = path.relative_to(venue_folder).as_posix(), path.suffix.lower()
        if suffix in READABLE and (document := _read_document(path, rules, problems)) and document.excerpts:
            documents[name] = document
        elif suffix == ".zim":
            archives.append(name)
            if cause := _zim_problem(path):
                problems.error(Place(str(path)), cause)
        elif suffix in OFFICE_FILES:
            problems.error(Place(str(path)), "cannot be searched; save it as PDF, HTML or text in its place")
    if (count := sum(len(document.excerpts) for document in documents.values())) > MAX_PASSAGES:
        cause = f"holds {count:,} passages, and the limit is {MAX_PASSAGES:,}; remove some documents"
        problems.error(Place(str(venue_folder / FOLDER)), cause)
    return documents, archives


def add_documents(
    venue_folder: Path, rules: SearchRules, writer: BundleWriter, problems: Problems, model: str = FOR_SEARCH
) -> None:
    """The bundle gets each document's passages, and never the file, which may hold more than it shows."""
    documents, archives = check_documents(venue_folder, rules, problems)
    problems.raise_errors()
    if not documents and not archives:
        return
    encoder = frozen_encoder(model)
    writer.copy(encoder, ENCODER)
    writer.write_json(f"{ENCODER}/{MODEL_INFO}", encoder_info(model))
    writer.write_json(ARCHIVES, archives)
    for name in archives:
        writer.copy(venue_folder / name, name)
    if documents:
        _write_passages(documents, rules, writer.path(INDEX))
        np.save(writer.path(VECTORS), _vectors(list(documents.values()), encoder))


def _read_document(path: Path, rules: SearchRules, problems: Problems) -> Document | None:
    if (read := read_blocks(path, problems)) is None:
        return None
    title, blocks = read
    document = cut(blocks, title or re.sub(r"[-_]+", " ", path.stem), rules)
    if not document.excerpts:
        problems.warn(Place(str(path)), "has no text to search")
    return document


def _files(folder: Path) -> Iterator[Path]:
    """Without hidden files, such as the `._` twins that macOS leaves, or Office's lock files."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts):
            yield path


def _zim_problem(path: Path) -> str | None:
    if path.stat().st_size > MAX_ZIM_BYTES:
        return "is larger than the limit of 4 GB; use a smaller edition, such as one with no pictures"
    damaged = "is damaged, or is not a ZIM file; download it again"
    try:
        from libzim.reader import Archive

        archive = Archive(path)
        if archive.has_checksum and not archive.check():
            return damaged
        searchable = archive.has_fulltext_index or archive.has_title_index
    except RuntimeError:
        return damaged
    return None if searchable else "has no search index; use an edition that has one"


def _write_passages(documents: dict[str, Document], rules: SearchRules, path: Path) -> None:
    rows = [
        (name, document.title, excerpt.heading, excerpt.text)
        for name, document in documents.items()
        for excerpt in document.excerpts
    ]
    with closing(sqlite3.connect(path)) as database:
        database.execute(PASSAGES_TABLE)
        database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", ((n, *row) for n, row in enumerate(rows)))
        index_words(database, (" ".join(row[1:]) for row in rows), rules.text)
        database.execute("INSERT INTO words (words) VALUES ('optimize')")
        database.commit()


def _vectors(documents: list[Document], encoder_folder: Path) -> np.typing.NDArray[np.int8]:
    """Each document's are cached, so that a rebuild embeds only those that changed."""
    encoder = encoder_for_many_texts(encoder_folder)
    total = sum(len(document.excerpts) for document in documents)
    steps = progress(range(total), "Indexing documents")

    def embed(texts: list[str], folder: Path) -> None:
        vectors = [vector for vector, _ in zip(on_all_cores(encoder.embed, texts), steps, strict=False)]
        np.save(folder / "vectors.npy", np.clip(np.round(np.array(vectors) * VECTOR_SCALE), -127, 127).astype(np.int8))

    folders = [
        cached("passages", (encoder_folder.name, VECTOR_SCALE, texts), partial(embed, texts))
        for texts in ([excerpt.in_context for excerpt in document.excerpts] for document in documents)
    ]
    return np.concatenate([np.load(folder / "vectors.npy") for folder in folders])
