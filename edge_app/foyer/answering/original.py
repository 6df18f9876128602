"""Puts a question that was asked of one edition to the venue in its default language."""

from dataclasses import replace
from functools import cached_property

from foyer.core.templates import SLOT_FORMS, fold, placeholders
from foyer.core.venue import Answer, Entry, Venue
from foyer.understanding.directory import Group, values_of
from foyer.understanding.question import Question


def is_untranslated(row: Answer, question: Question) -> bool:
    """One that would quote an untranslated fact is too, or it would mix two languages in a sentence."""
    quoted = ((found.kind, found.fact) for found in placeholders(row.text) if found.form in SLOT_FORMS)
    return row.untranslated or any(
        fact in map(fold, question.slots[kind].untranslated) for kind, fact in quoted if kind in question.slots
    )


class Counterparts:
    def __init__(self, edition: Venue, original: Venue) -> None:
        self._edition = edition
        self._original = original

    def question(self, asked: Question) -> Question:
        def entries(some: tuple[Entry, ...]) -> tuple[Entry, ...]:
            return tuple(map(self._entry, some))

        def titles(some: frozenset[str]) -> frozenset[str]:
            return frozenset(self._titles.get(title, title) for title in some)

        events, way = asked.events, asked.way
        return replace(
            asked,
            slots={kind: self._entry(entry) for kind, entry in asked.slots.items()},
            subjects=entries(asked.subjects),
            values={column: self._group(group, column[1]) for column, group in asked.values.items()},
            events=replace(
                events,
                titles=titles(events.titles),
                unwanted=titles(events.unwanted),
                place=events.place and self._entry(events.place),
            ),
            partly_named=entries(asked.partly_named),
            unwanted=frozenset(map(self._entry, asked.unwanted)),
            way=replace(way, start=way.start and self._entry(way.start), among=entries(way.among)),
        )

    def _entry(self, entry: Entry) -> Entry:
        return self._entries.get(entry) or replace(entry, name=self.plain_names.get(entry.name, entry.name))

    def _group(self, group: Group, fact: str) -> Group:
        entries = list(map(self._entry, group.entries))
        theirs, ours = (values_of(one.facts, fact) for one in (group.entries[0], entries[0]))
        values = dict(zip(theirs, ours, strict=False))
        return Group(values.get(group.value, group.value), entries)

    @cached_property
    def plain_names(self) -> dict[str, str]:
        """Of the points on its routes."""
        return {one.name: other.name for one, other in zip(self._edition.points, self._original.points, strict=True)}

    @cached_property
    def _entries(self) -> dict[Entry, Entry]:
        return dict(zip(self._edition.lexicon, self._original.lexicon, strict=True))

    @cached_property
    def _titles(self) -> dict[str, str]:
        return {one.title: other.title for one, other in zip(self._edition.events, self._original.events, strict=True)}
