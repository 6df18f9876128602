"""All that one kiosk can say from the venue's tables, shared by its visitors' dialogues."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import chain, islice, zip_longest

from foyer.answering.clock import LocalTime
from foyer.answering.filling import Filler
from foyer.answering.question import Lookup, Question, Told
from foyer.answering.rows import AnswerRows
from foyer.answering.suggestions import Samples
from foyer.core.templates import placeholders
from foyer.core.venue import Answer, Entry, Venue, is_builtin
from foyer.english.cues import telling_words
from foyer.understanding.lexicon import names_of
from foyer.understanding.words import words

MOST_SUGGESTIONS = 3
MOST_ANSWERS_TRIED = 50  # for suggestions, so that a venue of expired notices still declines at once


class Knowledge:
    def __init__(self, venue: Venue, built: date, kiosk_name: str | None = None) -> None:
        self.venue = venue
        self.built = built
        self.book = AnswerRows(venue, kiosk_name)
        self.filler = Filler(venue, built, kiosk_name)
        self.samples = Samples(venue, self.book, self.filler.directory)
        self.own_ids = [answer_id for answer_id in self.book.ids if not is_builtin(answer_id)]
        by_topic: dict[str, list[str]] = {}
        for row in venue.answers:
            if not is_builtin(row.id):
                by_topic.setdefault(row.topic, []).append(row.id)
        across_topics = filter(None, chain.from_iterable(zip_longest(*by_topic.values())))
        self._varied_ids = list(islice(across_topics, MOST_ANSWERS_TRIED))

    def row(self, answer_id: str, now: LocalTime | None, child: bool) -> Answer | None:
        if now is None:
            return self.book.with_notices(answer_id, self.built, child)
        return self.book.current(answer_id, now.reached, child)

    def fill(self, row: Answer, question: Question, now: LocalTime | None) -> Lookup:
        """A place with no hours of its own gets the venue's only where the author's examples ask for just that."""
        needs, subjects = self.book.needs(row.id), question.subjects
        lacks_hours = subjects and "hours" in needs.forms and not any(map(self.filler.has_hours, subjects))
        if lacks_hours and not needs.kinds and all(self._is_named_by_examples(entry, row.id) for entry in subjects):
            lookup = self.filler.fill(row.text, replace(question, subjects=()), now)
            if isinstance(lookup, Told):
                return replace(lookup, text=f"{self.filler.wording(subjects[0]).none_of_its_own()} {lookup.text}")
        return self.filler.fill(row.text, question, now)

    def warm(self) -> None:
        self.suggest((), None, child=False)
        self.filler.fill("{events}", Question(""), None)
        self.filler.directory.of_category(())

    def _is_named_by_examples(self, entry: Entry, answer_id: str) -> bool:
        names = (telling_words(words(name)) for name in names_of(entry))
        return any(name and name <= self.samples.vocabulary(answer_id) for name in names)

    def suggestion(self, answer_id: str, now: LocalTime | None, child: bool = False) -> tuple[str, str] | None:
        """A topic and a question, if asking it now would get a plain answer. Nobody is invited to cry "fire"."""
        row = self.book.current(answer_id, now.reached if now else None, child)
        if row is None or row.mood == "urgent":
            return None
        if now is None and any(found.form in ("time", "date") for found in placeholders(row.text)):
            return None
        question = self.samples.suggestion(answer_id)
        return (row.topic, question) if question else None

    def suggest(self, related_ids: Iterable[str], now: LocalTime | None, child: bool, but: str = "") -> tuple[str, ...]:
        """A few things to ask: the related answers first, then one from each topic."""
        ids = dict.fromkeys([*related_ids, *self._varied_ids])
        found = filter(None, (self.suggestion(answer_id, now, child) for answer_id in ids if answer_id != but))
        return tuple(question for _, question in islice(found, MOST_SUGGESTIONS))
