"""Reads the tables `needs`, in which the author and staff overrule what an answer inherits from the library."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from foyer.core.venue import Answer, Entry, Example, Ruling
from foyer.language.language import Language
from foyer.understanding.lexicon import Lexicon
from foyer_models.general.library import needs
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, Problems, quoted, suggestion
from foyer_tools.venue_reader.taught import WORDING, AnswerFinder


def need_named(written: str) -> str:
    return "_".join(written.casefold().split())


def read_rulings(
    authors_rows: Sequence[Row], studios_rows: Sequence[Row], answers: Collection[Answer], problems: Problems
) -> list[Ruling]:
    """Of two rows for one need the later wins, and the author's wins over the studio's."""
    if not (authors_rows or studios_rows):
        return []
    known, finder = {need.id for need in needs()}, AnswerFinder(answers)
    ids = {answer.id.casefold(): answer.id for answer in answers}
    latest = {need_named(row["need"]): row for row in studios_rows}  # the others are kept only for Undo
    rulings: dict[str, tuple[Place, Ruling]] = {}
    for row in (*latest.values(), *authors_rows):
        need = need_named(row["need"])
        answer_id = (
            finder.find(row["id"], row[WORDING]) if row["id"] and row[WORDING] else ids.get(row["id"].casefold())
        )
        if need not in known:
            advice = suggestion(need, sorted(known), "`foyer check --needs` lists them")
            cause = f"there is no need {quoted(row['need'])}" if need else "need is empty"
            problems.warn(row.place, f"{cause}, so this row is left out{advice}")
        elif row["id"] and not answer_id:
            advice = suggestion(row["id"], ids.values())
            problems.warn(row.place, f"no answer has the id {quoted(row['id'])}, so this row is left out{advice}")
        else:
            if (earlier := rulings.get(need)) and earlier[1].id != answer_id:
                cause = f"{quoted(need)} is also in {row.place}, which is used instead; delete this row"
                problems.warn(earlier[0], cause)
            rulings[need] = row.place, Ruling(need, answer_id)
    return [ruling for _, ruling in rulings.values()]


def ruled_examples(
    rulings: Iterable[Ruling], examples: Iterable[Example], entries: Sequence[Entry], language: Language
) -> Iterator[Example]:
    """A link alone cannot bring a need to an answer that is nothing like it, so one of its questions teaches too.

    It is the plainest that holds no name, since a name would teach the answer for every entry of its kind.
    """
    if not (ids := {ruling.need: ruling.id for ruling in rulings if ruling.id}):
        return
    rules, lexicon = language.text, Lexicon(entries, language)
    taken = {rules.plain(example.text) for example in examples}
    for need in needs():
        if need.id in ids and not need.has_name:
            text = next((rules.plain(one) for one in need.questions if not lexicon.find(rules.words(one))), "")
            if text and text not in taken:
                yield Example(text, ids[need.id], from_visitor=True)  # never offered: nobody at the venue wrote it
