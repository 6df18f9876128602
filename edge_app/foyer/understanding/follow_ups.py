"""What one visitor has been talking about, and the whole questions that their fragments stand for."""

from dataclasses import replace

from foyer.core.templates import fold
from foyer.core.venue import Entry
from foyer.understanding.directory import Directory
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import Question
from foyer.understanding.reading import Positions, Reading
from foyer.understanding.requirements import AnswerRequirements, Requirements

CANDIDATES_FOR_FOLLOW_UP = 3
MOST_WORDS_BESIDE_A_SLOT = 3  # in an answer to "Which room?", such as "I'm looking for the gym"


class FollowUps:
    def __init__(self, required: AnswerRequirements, directory: Directory) -> None:
        self._requirements = required
        self._directory = directory
        self.last_question: Question | None = None
        self.last_named: tuple[Entry, ...] = ()

    def answered(self, question: Question, places: tuple[Entry, ...]) -> None:
        """After a list of places or of events, "it" is no longer the place that was named before."""
        if question.subjects or places or "events" in self._requirements.of(question.id).forms:
            self.last_named = tuple(dict.fromkeys([*question.subjects, *(places if len(places) == 1 else ())]))

    def completed(self, waiting: Question, missing: str, meaning: Meaning) -> Question | None:
        """The question that lacked a slot, if these words supply it."""
        said = Question.of(meaning)
        if fold(missing) in said.slots and meaning.reason != "unknown-name":
            brief = meaning.verdict != "sure" and len(meaning.reading.rest) <= MOST_WORDS_BESIDE_A_SLOT
            if brief or meaning.id == waiting.id:
                return _merged(waiting, said)
        return self.amended(waiting, meaning)

    def continued(self, meaning: Meaning) -> Question | None:
        """The last question, changed by a fragment such as "and the gym?" or "what about Sunday?"."""
        last, reading = self.last_question, meaning.reading
        if last is None:
            return None
        another_day = reading.day is not None and meaning.id == last.id
        if meaning.verdict == "sure" and not (reading.signals.carries_on or another_day):
            return None
        # After "a large mocha", "and a latte" is not a large one.
        required = self._requirements.of(last.id)
        same_subjects = required.any_subject and not Question.of(meaning).subjects
        slots = {kind: entry for kind, entry in last.slots.items() if same_subjects or kind in required.kinds}
        return self.amended(replace(last, slots=slots), meaning)

    def amended(self, earlier: Question, meaning: Meaning) -> Question | None:
        """`earlier` asked anew, if the words do no more than change its place, its day or its subject."""
        required, said, reading = self._requirements.of(earlier.id), Question.of(meaning), meaning.reading
        names_something = bool(reading.beyond_names or said.subjects)
        if names_something and _only_choose(reading, reading.beyond_names, required):
            return replace(_merged(earlier, said), values=said.values, hours_aspects=said.hours_aspects)
        if reading.rest:
            return None
        if required.kinds & said.slots.keys() or (said.subjects and required.any_subject):
            return _merged(earlier, said)
        return _merged(earlier, said) if said.day and required.day and not said.subjects else None

    def referred_to(self, meaning: Meaning) -> Question | None:
        """The question with its "it" filled in. A pronoun makes the classifier doubt, so the examples' words help."""
        if meaning.verdict == "sure" and meaning.id:
            if question := self.with_last_named(meaning, meaning.id):
                return question
            if not self._requirements.of(meaning.id).kinds:
                return None
        unclaimed = meaning.reading.stems_at(meaning.reading.unclaimed)
        for candidate in meaning.candidates[:CANDIDATES_FOR_FOLLOW_UP] if unclaimed else ():
            question = self.with_last_named(meaning, candidate.id)
            if question and unclaimed <= self._requirements.vocabulary(candidate.id):
                return question
        return None

    def about_the_tables(self, meaning: Meaning) -> Question | None:
        """A question whose only new words are an event's title or a fact's value, which no example teaches."""
        said, reading, sure = Question.of(meaning), meaning.reading, meaning.verdict == "sure"
        doubted_ids = [candidate.id for candidate in meaning.candidates[:CANDIDATES_FOR_FOLLOW_UP]]
        for answer_id in [said.id] if sure else doubted_ids:
            required, question = self._requirements.of(answer_id), replace(said, id=answer_id)
            if not required.placeholders or meaning.reason == "misheard":
                continue
            known = self._requirements.vocabulary(answer_id)
            if not (new := frozenset(at for at in reading.unclaimed if reading.stems[at] not in known)):
                continue
            if _only_choose(reading, new, required):
                return None if sure else question
            entries = [] if question.subjects else self._of_category(reading, new)  # "when does the pub close?"
            if about := _about(question, required, tuple(entries[:1])):
                return question if len(entries) > 1 and required.kinds else about  # the template is filled for each
        return None

    def with_last_named(self, meaning: Meaning, answer_id: str) -> Question | None:
        """None unless the words point back, and at something that this answer can be given for."""
        last, question = self.last_question, replace(Question.of(meaning), id=answer_id)
        if question.subjects or not (last or self.last_named) or not meaning.reading.signals.points_back:
            return None
        required = self._requirements.of(answer_id)
        if "events" in required.forms and last and last.id == answer_id:  # "when does it finish?"
            return _merged(last, question)
        return _about(question, required, self.last_named)

    def _of_category(self, reading: Reading, words: Positions) -> list[Entry]:
        categories = (value for value in reading.values if value.column in self._directory.categories)
        return [entry for value in categories if words <= value.positions for entry in value.group.entries]


def _only_choose(reading: Reading, words: Positions, required: Requirements) -> bool:
    """Whether these words do no more than name an event, or the value that a list is chosen by."""
    if "events" in required.forms and reading.events.titles and words <= reading.events.positions:
        return True
    return any(value.column in required.lists and words <= value.positions for value in reading.values)


def _about(question: Question, required: Requirements, entries: tuple[Entry, ...]) -> Question | None:
    """None if the answer cannot be given for these entries."""
    slots = {fold(entry.kind): entry for entry in entries}
    if slots and (required.any_subject or required.kinds & slots.keys()):
        events = replace(question.events, place=question.events.place or entries[0])
        return replace(question, slots=slots | question.slots, subjects=entries, events=events)
    return None


def _merged(earlier: Question, said: Question) -> Question:
    old, new = earlier.events, said.events
    named = new if new.titles or (new.unlisted and said.subjects) else old
    return replace(
        earlier,
        slots=earlier.slots | said.slots,
        subjects=said.subjects or earlier.subjects,
        day=said.day or earlier.day,
        events=replace(named, place=new.place if said.subjects else old.place, day=new.day or old.day),
    )
