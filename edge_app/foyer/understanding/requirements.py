"""What each answer needs of a question, going by its rows and its examples."""

from dataclasses import dataclass
from functools import cached_property

from foyer.core.templates import SLOT_FORMS, SUBJECT_FORMS, Placeholder, placeholders
from foyer.core.venue import Answer, Venue
from foyer.language.text import TextRules
from foyer.understanding.directory import Column

EXAMPLES_IN_VOCABULARY = 100


@dataclass(frozen=True)
class Requirements:
    """What the rows of one id look up."""

    placeholders: tuple[Placeholder, ...]
    forms: frozenset[str]
    kinds: frozenset[str]  # of the slots that it cannot do without
    lists: frozenset[Column]  # by which the visitor chooses a list
    routes: frozenset[str]  # the kinds to which it gives the way
    urgent: bool
    dated: bool  # it has a notice

    @property
    def any_subject(self) -> bool:
        """Whether it gives the hours or events of whatever is named."""
        return not self.forms.isdisjoint(SUBJECT_FORMS)

    @property
    def day(self) -> bool:
        """Whether the answer changes with the day that is asked about."""
        return self.dated or self.any_subject or bool(self.routes or self.forms & {"entry_hours", "departures"})


class AnswerRequirements:
    """Works each out when it is first asked for."""

    def __init__(self, venue: Venue, text: TextRules) -> None:
        self._venue = venue
        self._text = text
        self._requirements: dict[str, Requirements] = {}
        self._vocabulary: dict[str, set[str]] = {}

    def of(self, answer_id: str) -> Requirements:
        if answer_id not in self._requirements:
            rows = self._rows.get(answer_id, ())
            wanted = tuple(found for row in rows for text in (row.text, row.child_text) for found in placeholders(text))
            self._requirements[answer_id] = Requirements(
                wanted,
                forms=frozenset(found.form for found in wanted),
                kinds=frozenset(found.kind for found in wanted if found.form in SLOT_FORMS),
                lists=frozenset((found.kind, found.fact) for found in wanted if found.is_chosen_by_visitor),
                routes=frozenset(found.kind for found in wanted if found.is_route and self._venue.paths),
                urgent=any(row.mood == "urgent" for row in rows),
                dated=any(row.starts or row.expires for row in rows),
            )
        return self._requirements[answer_id]

    def examples(self, answer_id: str) -> list[str]:
        """The author's own, which may be shown to visitors."""
        return self._examples.get(answer_id, [])

    def vocabulary(self, answer_id: str) -> set[str]:
        """The stems of those examples' content words."""
        if answer_id not in self._vocabulary:
            texts = self.examples(answer_id)[:EXAMPLES_IN_VOCABULARY]
            self._vocabulary[answer_id] = self._text.content_stems(self._text.words(" ".join(texts)))
        return self._vocabulary[answer_id]

    @cached_property
    def placeholders(self) -> set[Placeholder]:
        """Those of all the answers."""
        texts = (text for row in self._venue.answers for text in (row.text, row.child_text) if "{" in text)
        return {found for text in texts for found in placeholders(text)}

    @cached_property
    def route_ids(self) -> list[str]:
        return [answer_id for answer_id in self._looking_up if self.of(answer_id).routes]

    @cached_property
    def departure_ids(self) -> list[str]:
        return [answer_id for answer_id in self._looking_up if "departures" in self.of(answer_id).forms]

    @cached_property
    def _looking_up(self) -> list[str]:
        return list(dict.fromkeys(row.id for row in self._venue.answers if "{" in row.text + row.child_text))

    @cached_property
    def _rows(self) -> dict[str, list[Answer]]:
        rows: dict[str, list[Answer]] = {}
        for row in self._venue.answers:
            rows.setdefault(row.id, []).append(row)
        return rows

    @cached_property
    def _examples(self) -> dict[str | None, list[str]]:
        texts: dict[str | None, list[str]] = {}
        for example in self._venue.examples:
            if not example.from_visitor:
                texts.setdefault(example.id, []).append(example.text)
        return texts
