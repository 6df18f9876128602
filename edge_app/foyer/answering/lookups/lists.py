"""Lists the entries of a kind: all of them, or those with one value of a fact."""

from collections.abc import Callable, Sequence
from itertools import islice

from foyer.answering.lookups.names import Names
from foyer.answering.lookups.results import MOST_CHOICES_SHOWN, Found, Missing, NotKnown, Result
from foyer.core.templates import Placeholder
from foyer.core.venue import Entry
from foyer.language.statements import MOST_ROWS, Filling, Grid, Listing, Statement, Value
from foyer.understanding.directory import Directory
from foyer.understanding.question import Question

MOST_SAID = 6


def look_up_list(
    wanted: Placeholder,
    question: Question,
    directory: Directory,
    names: Names,
    in_order: Callable[[Sequence[Entry]], Sequence[Entry]],
) -> Result:
    entries = directory.of_kind(wanted.kind)
    title: Value = Statement("heading", name=entries[0].kind) if entries else None
    if wanted.value:
        entries, title = directory.having(wanted.kind, wanted.fact, wanted.value), wanted.value
    elif group := question.values.get((wanted.kind, wanted.fact)):
        entries, title = group.entries, Statement("list.title", fact=wanted.fact, value=group.value)
    elif wanted.fact:
        groups = islice(directory.groups(wanted.kind, wanted.fact).values(), MOST_CHOICES_SHOWN)
        return Missing(wanted.fact, choices) if (choices := tuple(group.value for group in groups)) else NotKnown()
    entries = [entry for entry in entries if entry not in question.unwanted] if question.unwanted else entries
    if not entries:
        return NotKnown()
    entries = in_order(entries)
    shown = tuple(entries[:MOST_ROWS])
    said = shown if len(shown) <= MOST_SAID + 1 else shown[:MOST_SAID]  # never "and 1 more"
    more = [Statement("list.more", count=len(entries) - len(said))] if len(entries) > len(said) else []
    grid = Grid(title, tuple((entry.name,) for entry in entries[: MOST_ROWS + 1]))
    return Found(Filling(Listing([*map(names.in_a_list, said), *more])), grid, shown)
