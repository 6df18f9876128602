"""Makes a venue's edition in one of its further languages, from the columns that are in that language."""

from collections.abc import Mapping
from dataclasses import replace

from foyer.core.templates import placeholders
from foyer.core.venue import Answer, Settings, Venue
from foyer.language.loading import language_of
from foyer_tools.tables.layout import Row
from foyer_tools.tables.problems import Place
from foyer_tools.venue_reader.answer_checks import AnswerChecks
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.editions.answers import reworded_builtins, translated_answers
from foyer_tools.venue_reader.editions.names import Renaming
from foyer_tools.venue_reader.examples import read_examples
from foyer_tools.venue_reader.files import Files
from foyer_tools.venue_reader.pronunciations import read_pronunciations
from foyer_tools.venue_reader.taught import labelled_examples, with_new_names


def read_edition(
    venue: Venue,
    settings: Settings,
    answers: dict[Place, Answer],
    tables: Mapping[str, list[Row]],
    labels: list[Row],
    new_names: list[Row],
    cells: Cells,
    files: Files,
) -> Venue:
    """`answers` are the author's own. `labels` and `new_names` are what staff taught in this language."""
    language, problems = language_of(settings), cells.problems
    code, text = language.code, language.text
    names = Renaming(tables, code, text, cells, files)
    edition = names.renamed(venue)
    own = dict(translated_answers(answers, tables["answers"], code, names, cells, files))
    inherited, reworded = language.builtin_answers(settings), reworded_builtins(answers, tables["answers"], code)
    builtins = {answer.id: replace(answer, text=reworded.get(answer.id, answer.text)) for answer in inherited}

    asked = {name: _own_rows(tables[name], code, column, "id") for name, column in _EXAMPLES.items()}
    examples, inherited_examples = read_examples(asked, answers, inherited, text, problems)
    written = (*(example for _, example in examples), *inherited_examples)
    labelled = labelled_examples(labels, (*answers.values(), *inherited), written, text, problems)
    plain = [replace(entry, name=entry.plain_name) for entry in edition.lexicon] if new_names else edition.lexicon
    taught = zip(edition.lexicon, with_new_names(plain, new_names, text, problems), strict=True)
    help_place = settings.help_place or names.glossary.find("name", venue.settings.help_place) or ""
    edition = replace(
        edition,
        settings=replace(settings, help_place=help_place),
        answers=(*own.values(), *(builtins.get(answer.id, answer) for answer in venue.answers[len(answers) :])),
        examples=(*written, *labelled),
        lexicon=tuple(replace(entry, also_called=other.also_called) for entry, other in taught),
        pronunciations=read_pronunciations(_own_rows(tables["pronunciations"], code, "say_as", "word"), cells),
    )
    checks = AnswerChecks(edition, language.speech, problems)
    for place, example in examples:
        checks.check_example(place, example)
    for place, answer in ((place, answer) for place, answer in own.items() if not answer.untranslated):
        for said in (said for said in (answer.text, answer.child_text) if said and not placeholders(said)):
            checks.check_speech(place, said)
    return edition


_EXAMPLES = {"answers": "questions", "questions": "question"}


def _own_rows(rows: list[Row], code: str, column: str, shared: str) -> list[Row]:
    """Those that have `column` in this language."""
    translated = ((row, row.in_language(code)) for row in rows if code in row.translations)
    return [Row(row.place, {shared: row[shared]} | own.cells) for row, own in translated if own[column]]
