"""An edition's answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from foyer.core.templates import Placeholder, has_stray_brace, parse, placeholders
from foyer.core.venue import Answer, is_builtin
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place, quoted
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.editions.glossary import Glossary, has_words
from foyer_tools.venue_reader.editions.names import Renaming
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.layouts import MAX_ANSWER_LETTERS

TEXTS = ("answer", "child_answer")


def needs_translating(template: str) -> bool:
    """One such as "{hours}" serves every language."""
    plain = " ".join(part for part in parse(template) if isinstance(part, str))
    return has_words(plain) or any(word.isalpha() for word in plain.replace(".", " ").split() if word.isupper())


def mismatch(original: str, translation: str) -> str:
    """What is wrong with a translation's placeholders, if anything."""
    if has_stray_brace(translation):
        return "has a brace without its partner; for a plain brace, type two"
    ours, theirs = ({_sense(one): one.written for one in placeholders(text)} for text in (original, translation))
    lacking, added = (
        ", ".join(quoted(written) for sense, written in one.items() if sense not in other)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    faults = [f"lacks {lacking}"] * bool(lacking) + [f"has {added}, which its original has not"] * bool(added)
    return f"{' and '.join(faults)}; copy the original's placeholders, untranslated" if faults else ""


def _sense(placeholder: Placeholder) -> Placeholder:
    return replace(placeholder, written="")


def translated_answers(
    answers: Mapping[Place, Answer], rows: Iterable[Row], code: str, names: Renaming, cells: Cells, files: Files
) -> Iterator[tuple[Place, Answer]]:
    glossary = names.glossary
    for row in rows:
        own = row.in_language(code)
        for column in (column for column in TEXTS if cells.text(own, column, MAX_ANSWER_LETTERS)):
            if not row[column] and not (column == "answer" and _rewrites_a_builtin(row, answers)):
                cells.problems.error(row.place, f"{column}:{code} translates nothing; fill in `{column}` too")
            elif cause := mismatch(row[column], own[column]):
                cells.problems.error(row.place, f"{column}:{code} {cause}")
        if not (answer := answers.get(row.place)):
            continue
        text, child_text = (own[column] or ("" if needs_translating(row[column]) else row[column]) for column in TEXTS)
        of_kiosk = {found.fact for found in placeholders(f"{text} {child_text}") if found.form == "kiosk"}
        untranslated = not (text if answer.text else child_text) or bool(of_kiosk & names.untranslated_of_kiosks)
        if untranslated:
            text, child_text = answer.text, answer.child_text
        yield (
            row.place,
            replace(
                answer,
                text=_with_values(text, glossary),
                child_text=_with_values(child_text, glossary),
                topic=glossary.text("topic", answer.topic).rstrip("."),
                show=files.shown(own["show"], row.place) or answer.show,
                kiosk=answer.kiosk and glossary.name(answer.kiosk),
                untranslated=untranslated,
            ),
        )


def reworded_builtins(answers: Mapping[Place, Answer], rows: Iterable[Row], code: str) -> dict[str, str]:
    """A row with a built-in id and no plain answer rewrites it in this language alone."""
    texts = {row["id"].casefold(): row.in_language(code)["answer"] for row in rows if _rewrites_a_builtin(row, answers)}
    return {answer_id: text for answer_id, text in texts.items() if text}


def _rewrites_a_builtin(row: Row, answers: Mapping[Place, Answer]) -> bool:
    return is_builtin(row["id"].casefold()) and row.place not in answers


def _with_values(template: str, glossary: Glossary) -> str:
    """`{list place where type is shop}` must ask for "shop" as the edition's lexicon has it."""
    for one in placeholders(template):
        if one.value and (value := glossary.find(one.fact, one.value)):
            template = template.replace(one.written, f"{{list {one.kind} where {one.fact} is {value}}}")
    return template
