"""All that one kiosk can say from the venue's tables, shared by its visitors' dialogues."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, time
from functools import cached_property, lru_cache
from itertools import chain, islice, zip_longest

from foyer.answering.clock import LocalTime, local_time
from foyer.answering.filling import Filled, Filler, tells_time
from foyer.answering.lookups.results import Missing, NotKnown
from foyer.answering.lookups.tables import Tables, period_of
from foyer.answering.original import Counterparts, is_untranslated
from foyer.answering.rows import AnswerRows
from foyer.answering.suggestions import Suggestions
from foyer.core.reply import Board
from foyer.core.templates import fold, placeholders, without
from foyer.core.venue import Answer, Entry, Pronunciation, is_builtin
from foyer.language.statements import Statement
from foyer.understanding.lexicon import names_of
from foyer.understanding.question import Question
from foyer.understanding.reader import Reader
from foyer.understanding.way_reader import KIOSK

EMERGENCY = "foyer.emergency"
MOST_SUGGESTIONS = 3
MOST_ANSWERS_TRIED = 50  # for suggestions, so that a venue of expired notices still declines at once


class Answerer:
    """In every method, `now` is None when the clock cannot be trusted."""

    def __init__(
        self, reader: Reader, built: date, kiosk_name: str | None = None, original: "Answerer | None" = None
    ) -> None:
        """For an edition, `original` answers in the default language."""
        self.reader = reader
        self.original = original or self
        self.counterparts = Counterparts(reader.venue, self.original.reader.venue)
        self.venue = venue = reader.venue
        self.wording = reader.language.wording
        self.rows = AnswerRows(venue.answers, kiosk_name, self.wording)
        self.tables = Tables(venue, reader.directory, reader.language, built, kiosk_name)
        self.filler = Filler(self.tables, self.wording)
        self.examples = Suggestions(reader)
        self.own_ids = [answer_id for answer_id in self.rows.ids if not is_builtin(answer_id)]
        self.kiosk_facts: Mapping[str, str] = self.tables.kiosk.facts if self.tables.kiosk else {}
        if original and original.tables.routes and original.tables.routes.kiosk and not self.tables.kiosk:
            self.start_routes_at_first_kiosk()
        self._language = reader.language
        self._requirements = reader.requirements
        self._built = built
        by_topic: dict[str, list[str]] = {}
        for row in venue.answers:
            if not is_builtin(row.id):
                by_topic.setdefault(row.topic, []).append(row.id)
        across_topics = filter(None, chain.from_iterable(zip_longest(*by_topic.values())))
        self.varied_ids = list(islice(across_topics, MOST_ANSWERS_TRIED))  # one from each topic in turn

    @cached_property
    def spoken_form(self) -> Callable[[str], str]:
        corrected: list[Pronunciation | Entry] = [*self.venue.pronunciations, *self.venue.lexicon]
        return lru_cache(512)(self._language.speech.spoken_form(corrected, self.venue.settings.date_order))

    def warm(self) -> None:
        """Builds ahead what the first visitor would otherwise wait for."""
        self.suggest(self.varied_ids, None, child=False)
        self.filler.fill("{events}", Question(""), None)
        self.spoken_form("1")
        self.board(datetime.combine(self._built, time(), UTC))
        for entry in list(filter(self.has_route_to, self.venue.lexicon))[:1]:
            self.filler.fill(route_alone(fold(entry.kind)), Question("", {fold(entry.kind): entry}), None)

    def board(self, now: datetime | None) -> Board | None:
        """The next departures from all the venue's stops. None if it has no timetable."""
        local, departures = self.local(now), self.tables.departures
        return departures.board(local.exact if local else None) if departures else None

    def start_routes_at_first_kiosk(self) -> None:
        """For a laptop. A kiosk that was not told which one it is gives no route, since it would be a guess."""
        if routes := self.tables.routes:
            routes.kiosk = routes.kiosk or next(iter(self.venue.kiosks), None)

    def has_route_to(self, entry: Entry) -> bool:
        return self.tables.routes is not None and self.tables.routes.leads_to(entry)

    def local(self, now: datetime | None) -> LocalTime | None:
        return local_time(now, self.venue.settings.timezone)

    def is_open(self, now: datetime | None) -> bool | None:
        """None when there is no clock, or the venue has no hours for that day."""
        local, opening = self.local(now), self.tables.opening_hours(None)
        return opening.timetable.is_open(local.reached) if local and opening else None

    def row(self, question: Question, now: LocalTime | None) -> Answer | Missing | None:
        """The row for the day that is asked about."""
        if now is None:
            return self.rows.with_notices(question.id, self._built, question.child)
        period = period_of(question.day, now) if self.rows.has_notices(question.id) else None
        if isinstance(period, Missing):
            return period
        if period and period.days != (now.reached.date(),):
            return self.rows.on_days(question.id, period.days, question.child)
        return self.rows.current(question.id, now.reached, question.child)

    def fill(self, row: Answer, question: Question, now: LocalTime | None) -> Filled | Missing | NotKnown:
        result = self._fill(row, question, now)
        if not isinstance(result, Filled) or question.way.only_the_way or not is_untranslated(row, question):
            return result
        return self._in_default_language(result, row, question, now)

    def _in_default_language(self, result: Filled, row: Answer, question: Question, now: LocalTime | None) -> Filled:
        """An untranslated answer as the original fills it, after saying which language it is in."""
        original, asked = self.original, self.counterparts.question(question)
        own_row = original.row(asked, now)
        if not isinstance(own_row, Answer):
            return result
        ways = [found for found in placeholders(own_row.text) if found.is_route and result.walk]
        said = original.fill(replace(own_row, text=without(own_row.text, ways)), asked, now)
        text, way = result.text, ""
        if isinstance(said, Filled):
            text = said.text.strip()
            if ways:  # a route is Foyer's own words, so that part is in the visitor's language
                way = self.filler.text_of(self.filler.fill(ways[0].written, question, now))
        name = self._language.calendar.language_name(original.reader.language.code)
        first = self._built_in_advice(row.id) if row.mood == "urgent" else ""
        only_in = Statement("dialogue.untranslated", language=name)
        return replace(result, text=self.wording.say(first, only_in, text, way), untranslated=(text,) * bool(text))

    def _built_in_advice(self, answer_id: str) -> str:
        """Nobody in danger is left with only words that they cannot follow."""
        texts = {row.id: row.text for row in self._language.builtin_answers(self.venue.settings)}
        return self.filler.text_of(self.filler.fill(texts.get(answer_id, texts[EMERGENCY]), Question(""), None))

    def _fill(self, row: Answer, question: Question, now: LocalTime | None) -> Filled | Missing | NotKnown:
        """A place with no hours of its own gets the venue's only where the author's examples ask for just that."""
        required, subjects = self._requirements.of(row.id), question.subjects
        if question.way.only_the_way and (kinds := required.routes & question.slots.keys()):
            return self.filler.fill(route_alone(min(kinds)), question, now)
        lacks_hours = subjects and "hours" in required.forms and not any(map(self.tables.has_hours, subjects))
        if lacks_hours and not required.kinds and all(self._is_named_by_examples(entry, row.id) for entry in subjects):
            result = self.filler.fill(row.text, replace(question, subjects=()), now)
            if isinstance(result, Filled):
                preface = Statement("hours.none-of-its-own", place=self.tables.names.as_subject(subjects[0]))
                return replace(result, text=self.wording.say(preface, result.text))
        return self.filler.fill(row.text, question, now)

    def suggestions(self, now: datetime | None) -> dict[str, tuple[str, ...]]:
        """One question for each current answer, by topic. Answers with no topic are under ""."""
        local, by_topic = self.local(now), dict[str, list[str]]()
        for answer_id in self.own_ids:
            if found := self.suggestion(answer_id, local):
                by_topic.setdefault(found[0], []).append(found[1])
        return {topic: tuple(questions) for topic, questions in by_topic.items()}

    def suggestion(self, answer_id: str, now: LocalTime | None, child: bool = False) -> tuple[str, str] | None:
        """A topic and a question, if asking it now would get a plain answer. Nobody is invited to cry "fire"."""
        row = self.rows.current(answer_id, now.reached if now else None, child)
        if row is None or row.mood == "urgent":
            return None
        if now is None and (tells_time(row.text) or answer_id in self._requirements.departure_ids):
            return None
        question = self.examples.plainest(answer_id)
        return (row.topic, question) if question else None

    def first_words(self, row: Answer) -> str:
        """They stand for a translated answer that has no example in this language. Empty for one that they cannot."""
        is_plain = row.mood != "urgent" and not row.untranslated and not placeholders(row.text)
        return self.examples.shortened(row.text) if is_plain and self.original is not self else ""

    def suggest(self, ids: Iterable[str], now: LocalTime | None, child: bool, but: str = "") -> tuple[str, ...]:
        """A question for each of the first few of these answers that can be given now."""
        found = filter(None, (self.suggestion(answer_id, now, child) for answer_id in ids if answer_id != but))
        return tuple(question for _, question in islice(found, MOST_SUGGESTIONS))

    def next_questions(self, question: Question, filled: Filled) -> Iterator[str]:
        """Each is in words that the conversation takes as a follow-up."""
        if filled.told:
            is_last = question.trip.which in ("last", "both")
            names = ("one-before", "first-one") if is_last else ("one-after", "last-one")
            yield from (
                self.wording.say(Statement(f"next.{name}")) for name in (*names, *["tomorrow"] * (not question.day))
            )
        if filled.walk and all(entry.kind != KIOSK for entry in question.slots.values()):
            yield self.wording.say(Statement("next.way-back"))

    def _is_named_by_examples(self, entry: Entry, answer_id: str) -> bool:
        text = self._language.text
        names = (text.content_stems(text.words(name)) for name in names_of(entry))
        return any(name and name <= self._requirements.vocabulary(answer_id) for name in names)


def route_alone(kind: str) -> str:
    """The template for the way to an entry of this kind, and nothing else."""
    return f"{{{kind}.route}}"
