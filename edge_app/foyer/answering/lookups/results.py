"""What comes back from the venue's tables. It is not yet in words."""

from dataclasses import dataclass

from foyer.answering.lookups.route_steps import Told
from foyer.core.reply import Board
from foyer.core.venue import Entry
from foyer.language.statements import Filling, Grid, Statement

MOST_CHOICES_SHOWN = 6


@dataclass(frozen=True)
class Walk:
    """A route that is not yet in words."""

    title: Statement
    points: tuple[str, ...]
    steps: tuple[Told, ...]
    step_free: bool


@dataclass(frozen=True)
class Found:
    """What one placeholder stands for."""

    filling: Filling
    grid: Grid | None = None
    places: tuple[Entry, ...] = ()
    walk: Walk | None = None
    board: Board | None = None
    told: range | None = None  # the seconds in which the departures that it tells of leave


@dataclass(frozen=True)
class Missing:
    """The visitor must first name an entry of a kind, or a value of a fact."""

    name: str  # the kind or fact as the author spells it
    choices: tuple[str, ...]  # the first few


WHICH_DAY = Missing("", ())


@dataclass(frozen=True)
class NotKnown:
    statements: tuple[Statement, ...] = (Statement("dialogue.unknown"),)
    reason: str = "missing-fact"


Result = Found | Missing | NotKnown
