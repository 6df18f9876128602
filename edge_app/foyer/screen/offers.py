"""What can be asked with one tap: the A to Z's entries, and the questions that follow an answer."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice

from foyer.answering.answerer import Answerer
from foyer.answering.clock import LocalTime
from foyer.answering.filling import Filled
from foyer.core.reply import Reply
from foyer.core.taps import Offer
from foyer.core.templates import fold
from foyer.core.venue import Answer, Entry
from foyer.screen.readings import reading
from foyer.understanding.directory import values_of
from foyer.understanding.question import Question
from foyer.understanding.taps import meaning_of

Button = dict[str, object]  # its `label`, and the `tap` that the page sends back

MOST_ANSWERS_TRIED = 12  # about one entry


class Offers:
    def __init__(self, answerer: Answerer) -> None:
        self.answerer = answerer
        self._reader = answerer.reader
        self._required = answerer.reader.requirements.of
        self._words = answerer.reader.language.screen["next"]
        self._entries = {_key(entry): entry for entry in answerer.venue.lexicon}
        self._by_kind: dict[str, list[str]] = {}

    def listed(self) -> Iterator[Entry]:
        """The entries of which there is something to say."""
        return filter(self._is_listed, self._entries.values())

    def other_names(self, entry: Entry) -> list[str]:
        """With its categories, so that "restaurant" finds each one."""
        facts = (fact for kind, fact in self._reader.directory.categories if kind == fold(entry.kind))
        values = (value for fact in facts for value in values_of(entry.facts, fact))
        return [*entry.also_called, *filter(None, values)]

    def readings(self, entry: Entry) -> list[str]:
        """How its name and then each of its others is typed, where they are written otherwise."""
        rules = self._reader.language.text
        if rules.has_spaces:
            return []
        return [reading(name, rules) for name in (entry.say_as or entry.name, *self.other_names(entry))]

    def openings(self, now: datetime | None) -> Iterator[tuple[str, Offer]]:
        """With its topic, each translated answer that has no question in this language. Its first words stand in."""
        answerer, local = self.answerer, self.answerer.local(now)
        for answer_id in answerer.own_ids if answerer.original is not answerer else ():
            row = answerer.rows.current(answer_id, local.reached if local else None, False)
            if row and not answerer.examples.plainest(answer_id) and (words := answerer.first_words(row)):
                yield row.topic, Offer(words, answer_id)

    def tapped(self, kind: str, name: str, answer_id: str, now: datetime | None) -> Offer | None:
        """With no id, the entry's main answer: the way there, if it is a place. None for what was never offered."""
        entry = self._entries.get((kind, name))
        ids = self._ids_about(entry) if entry else []
        if entry is None or not ids or answer_id not in ("", *ids):
            return None
        if answer_id:
            return Offer(self._question(answer_id, entry), answer_id, entry)
        local = self.answerer.local(now)
        return Offer(entry.name, next((one for one in ids if self._can_give(one, entry, local)), ids[0]), entry)

    def to_entry(self, entry: Entry | None) -> Button | None:
        return _button(entry.name, entry) if entry and self._is_listed(entry) else None

    def after(self, reply: Reply, now: datetime | None) -> list[Button]:
        """The other answers about what was asked about, and then each place that the answer brought up."""
        named = [self._entries[slot] for slot in reply.slots.items() if slot in self._entries]
        local, given = self.answerer.local(now), {reply.id, *(other.id for other in reply.also)}
        buttons = [
            _button(self._label(answer_id, entry, local), entry, answer_id)
            for entry in (named if len(named) == 1 else ())
            for answer_id in self._ids_about(entry)
            if answer_id not in given and self._can_give(answer_id, entry, local)
        ]
        others = (
            ()
            if reply.route or reply.also
            else (self._entries.get(_key(one)) for one in reply.places if _key(one) not in reply.slots.items())
        )
        buttons += filter(None, map(self.to_entry, others))
        return list({one["label"]: one for one in buttons if one["label"]}.values())

    def _is_listed(self, entry: Entry) -> bool:
        return bool(self._ids_of_kind(entry.kind) or self._ids_about(entry))

    def _ids_about(self, entry: Entry) -> list[str]:
        """The main one first."""
        main, hours = self._ids_of_kind(entry.kind), self._hours_ids if self.answerer.tables.has_hours(entry) else []
        return [*main[:1], *hours, *(self._events_ids if main else ()), *main[1:]]

    def _ids_of_kind(self, kind: str) -> list[str]:
        if kind not in self._by_kind:
            ids = list(islice(self._needing({fold(kind)}), MOST_ANSWERS_TRIED))
            self._by_kind[kind] = sorted(ids, key=lambda one: (not self._gives_route(one), not self._asks_the_way(one)))
        return self._by_kind[kind]

    @cached_property
    def _hours_ids(self) -> list[str]:
        return self._first_with("hours")

    @cached_property
    def _events_ids(self) -> list[str]:
        return self._first_with("events")

    def _first_with(self, form: str) -> list[str]:
        """One that is nothing but the lookup, since "The pool is open {hours}" is not about whatever is named."""
        bare = {row.id for row in self.answerer.venue.answers if fold(row.text.strip(".。 ")) == f"{{{form}}}"}
        return [one for one in self._needing(set()) if one in bare][:1]

    def _needing(self, kinds: set[str]) -> Iterator[str]:
        for answer_id in self.answerer.own_ids:
            required = self._required(answer_id)
            if required.kinds == kinds and not required.urgent and self.answerer.rows.has_rows_for(answer_id, False):
                yield answer_id

    def _gives_route(self, answer_id: str) -> bool:
        return bool(self._required(answer_id).routes)

    def _asks_the_way(self, answer_id: str) -> bool:
        original = self.answerer.original  # so that a name gives the same answer in every language
        language, example = original.reader.language, original.examples.plainest(answer_id) or ""
        return language.cues.signals(example, language.text.words(example)).asks_the_way

    def _can_give(self, answer_id: str, entry: Entry, now: LocalTime | None) -> bool:
        if answer_id in self._events_ids:
            asked, since = self._asked(answer_id, entry).events, now.reached if now else datetime.min
            return bool(asked.titles or asked.place) and any(self.answerer.tables.programme.matching(since, asked))
        return self._filled(answer_id, entry, now) is not None

    def _asked(self, answer_id: str, entry: Entry) -> Question:
        return Question.of(meaning_of(Offer("", answer_id, entry), self._reader))

    def _filled(self, answer_id: str, entry: Entry, now: LocalTime | None) -> Filled | None:
        row = self.answerer.row(question := self._asked(answer_id, entry), now)
        result = self.answerer.fill(row, question, now) if isinstance(row, Answer) else None
        return result if isinstance(result, Filled) else None

    def _label(self, answer_id: str, entry: Entry, now: LocalTime | None) -> str:
        if label := self._stock_label(answer_id, entry):
            return label
        if not self.answerer.examples.plainest(answer_id) and self.answerer.original is not self.answerer:
            filled = self._filled(answer_id, entry, now)
            return self.answerer.examples.shortened(filled.text) if filled and not filled.untranslated else ""
        return self._question(answer_id, entry)

    def _stock_label(self, answer_id: str, entry: Entry) -> str | None:
        """Shorter than the author's examples, and it promises no more than a tap gives."""
        if answer_id in self._events_ids:
            return str(self._words["events_there" if self._reader.read(entry.name).events.place else "dates"])
        if answer_id in self._hours_ids:
            return str(self._words["hours"])
        return str(self._words["way"]) if self._gives_route(answer_id) else None

    def _question(self, answer_id: str, entry: Entry) -> str:
        if label := self._stock_label(answer_id, entry):
            return str(self._words["asked"]).format(name=entry.name, label=label)
        example = self.answerer.examples.like(answer_id, {fold(entry.kind): entry})
        return example.text if example else entry.name


def _key(entry: Entry) -> tuple[str, str]:
    """The same in every language, as a reply's slots are."""
    return entry.kind, entry.plain_name or entry.name


def _button(label: str, entry: Entry, answer_id: str = "") -> Button:
    return {"label": label, "tap": {"kind": entry.kind, "name": _key(entry)[1], "id": answer_id}}
