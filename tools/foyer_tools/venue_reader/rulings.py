"""Reads the table `needs`, in which the author overrules what an answer inherits from the library."""

from collections.abc import Iterable, Sequence

from foyer.core.venue import Answer, Ruling
from foyer_models.general.library import needs
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Problems, quoted, suggestion


def read_rulings(rows: Sequence[Row], answers: Iterable[Answer], problems: Problems) -> list[Ruling]:
    """Of two rows for one need, the later wins."""
    known = {need.id for need in needs()} if rows else set()
    ids = {answer.id.casefold(): answer.id for answer in answers}
    rulings = {}
    for row in rows:
        need, answer_id = "_".join(row["need"].casefold().split()), ids.get(row["id"].casefold())
        if need not in known:
            advice = suggestion(need, sorted(known), "`foyer check --needs` lists them")
            problems.warn(row.place, f"there is no need {quoted(row['need'])}, so this row is left out{advice}")
        elif row["id"] and not answer_id:
            advice = suggestion(row["id"], ids.values())
            problems.warn(row.place, f"no answer has the id {quoted(row['id'])}, so this row is left out{advice}")
        else:
            rulings[need] = Ruling(need, answer_id)
    return list(rulings.values())
