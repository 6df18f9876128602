"""Collects everything that is wrong with some files, so that their author sees it all at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from foyer.core.errors import FoyerError

NEAR_MISS = 0.66  # one slip in three letters; lower suggests unrelated words
MAX_QUOTED = 70


@dataclass(frozen=True, order=True)
class Place:
    source: str  # a file, or a file and a sheet
    row: int = 0  # as a spreadsheet numbers it; 0 for the whole source
    unit: str = "row"

    def __str__(self) -> str:
        return f"{self.source}, {self.unit} {self.row}" if self.row else self.source


@dataclass(frozen=True, order=True)
class Problem:
    """An error stops a build. A warning does not."""

    severity: Literal["error", "warning"]
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Problems:
    def __init__(self) -> None:
        self._found: set[Problem] = set()

    @property
    def count(self) -> int:
        return len(self._found)

    @property
    def errors(self) -> list[Problem]:
        return sorted(problem for problem in self._found if problem.severity == "error")

    @property
    def warnings(self) -> list[Problem]:
        return sorted(problem for problem in self._found if problem.severity == "warning")

    def error(self, place: Place, cause: str) -> None:
        self._found.add(Problem("error", place, cause))

    def warn(self, place: Place, cause: str) -> None:
        self._found.add(Problem("warning", place, cause))

    def raise_errors(self) -> None:
        if errors := self.errors:
            raise FoyerError("\n".join(map(str, errors)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    """The author's words, kept to part of one line."""
    line = "".join(letter for letter in " ".join(text[: MAX_QUOTED + 1].split()) if letter.isprintable())
    return f"`{line}`" if len(text) <= MAX_QUOTED else f"`{line}...`"


def nearest(word: str, choices: Iterable[str], at_least: float = NEAR_MISS) -> str | None:
    match = process.extractOne(
        word, list(choices), scorer=OSA.normalized_similarity, processor=str.casefold, score_cutoff=at_least
    )
    return match[0] if match else None


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of a message: what was probably meant, or else some other advice."""
    if meant := nearest(word, choices):
        return f"; did you mean {quoted(meant)}?"
    return f"; {otherwise}" if otherwise else ""
