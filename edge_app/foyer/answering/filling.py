"""Looks up each placeholder of an answer, and has the language put the whole into words."""

from dataclasses import dataclass, replace

from foyer.answering.clock import LocalTime
from foyer.answering.lookups.results import MOST_CHOICES_SHOWN, Found, Missing, NotKnown, Walk
from foyer.answering.lookups.tables import Tables
from foyer.core.reply import Board, Table
from foyer.core.templates import SLOT_FORMS, fold, parse, placeholders
from foyer.core.venue import Entry
from foyer.language.statements import Filling, Listing, Statement
from foyer.language.wording import Wording
from foyer.understanding.question import Question

MOST_CHOICES_SAID = 4
MOST_TOLD_IN_TURN = 3  # entries that one answer is filled for, when a fact's value picks several


@dataclass(frozen=True)
class Filled:
    text: str
    table: Table | None = None
    places: tuple[Entry, ...] = ()
    walk: Walk | None = None
    board: Board | None = None
    told: range | None = None
    untranslated: tuple[str, ...] = ()  # the parts of `text` that are in the default language


class Filler:
    def __init__(self, tables: Tables, wording: Wording) -> None:
        self._tables = tables
        self._wording = wording

    def fill(self, template: str, question: Question, now: LocalTime | None) -> Filled | Missing | NotKnown:
        if now is None and tells_time(template):
            rest = (text for text in self._wording.written_sentences(template) if not tells_time(text))
            template = self._wording.say(Statement("dialogue.no-clock"), *rest)
        wanted = placeholders(template)
        if lacking := [found for found in wanted if found.form in SLOT_FORMS and found.kind not in question.slots]:
            return self._fill_by_fact(template, question, now, lacking[0].kind)
        parts: list[str | Filling] = []
        results: list[Found] = []
        for part in parse(template):
            if not isinstance(part, str):
                if not isinstance(result := self._tables.look_up(part, wanted, question, now), Found):
                    return result
                results.append(result)
            parts.append(part if isinstance(part, str) else results[-1].filling)
        table = next((self._wording.tabulate(result.grid) for result in results if result.grid), None)
        places = tuple(dict.fromkeys(entry for result in results for entry in result.places))
        walk = next((result.walk for result in results if result.walk), None)
        board, told = next(((result.board, result.told) for result in results if result.board), (None, None))
        return Filled(self._wording.fill(parts), table, places, walk, board, told)

    def text_of(self, result: Filled | Missing | NotKnown) -> str:
        match result:
            case Filled():
                return result.text
            case NotKnown():
                return self._wording.say(*result.statements)
            case Missing(_, ()):
                return self._wording.say(Statement("dialogue.which-day"))
            case Missing(kind, choices) if len(choices) > MOST_CHOICES_SAID:
                return self._wording.say(
                    Statement("dialogue.which-of-many", kind=kind, choices=Listing(choices[:2], "or"))
                )
            case Missing():
                return self._wording.say(
                    Statement("dialogue.which", kind=result.name, choices=Listing(result.choices, "or"))
                )

    def _fill_by_fact(
        self, template: str, question: Question, now: LocalTime | None, kind: str
    ) -> Filled | Missing | NotKnown:
        """With no entry named, "what is in room 101?" still picks one, by a fact."""
        directory = self._tables.directory
        columns = [(found.kind, found.fact) for found in placeholders(template) if found.form == "fact"]
        named = (question.values.get(column) for column in [*columns, *directory.categories] if column[0] == kind)
        group = next(filter(None, named), None)
        partly_named = [entry for entry in question.partly_named if fold(entry.kind) == kind]
        entries = group.entries if group else partly_named or directory.of_kind(kind)
        entries = [entry for entry in entries if entry not in question.unwanted] if question.unwanted else entries
        if not entries:
            return NotKnown()
        is_a_route = self._tables.routes and any(found.is_route for found in placeholders(template))
        if group is None or len(entries) > (1 if is_a_route else MOST_TOLD_IN_TURN):
            return Missing(entries[0].kind, tuple(entry.name for entry in entries[:MOST_CHOICES_SHOWN]))
        each = [
            self.fill(template, replace(question, slots=question.slots | {kind: entry}, subjects=(entry,)), now)
            for entry in entries
        ]
        if not (filled := [result for result in each if isinstance(result, Filled)]):
            return each[0]
        places = tuple(dict.fromkeys(entry for result in filled for entry in result.places))
        table = next((result.table for result in filled if result.table), None)
        return Filled(self._wording.say(*(result.text for result in filled)), table, places, filled[0].walk)


def tells_time(template: str) -> bool:
    return any(found.form in ("time", "date") for found in placeholders(template))
