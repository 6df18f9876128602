"""Finds a cached result that was made from nearly the same examples, for steps that a few changes cannot sway."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from foyer.core.files import replace_file
from foyer_models.cache import cache_folder

TAUGHT = "taught.json"
MOST_CHANGED = 0.1  # of the examples, since the result was made; past that it is made afresh


@dataclass(frozen=True)
class Taught:
    recipe: str
    ids: list[str]
    examples: frozenset[tuple[str, str]]  # each with its answer's id


def note_taught(taught: Taught, folder: Path) -> None:
    replace_file(folder / TAUGHT, msgspec.json.encode(taught))


def read_taught(folder: Path) -> Taught:
    return msgspec.json.decode((folder / TAUGHT).read_bytes(), type=Taught)


def nearest_result(step: str, taught: Taught) -> Path | None:
    changes = {}
    for path in (cache_folder() / step).glob(f"[!.]*/{TAUGHT}"):
        earlier = read_taught(path.parent)
        if earlier.recipe == taught.recipe:
            changes[path.parent] = len(earlier.examples ^ taught.examples)
    nearest = min(changes, key=lambda folder: (changes[folder], folder), default=None)
    return nearest if nearest and changes[nearest] <= MOST_CHANGED * len(taught.examples) else None
