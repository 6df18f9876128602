"""What one visitor has been talking about, and the whole questions that their fragments stand for."""

from dataclasses import replace

from foyer.answering.knowledge import Knowledge
from foyer.answering.question import Question
from foyer.answering.rows import Needs
from foyer.answering.utterance import Utterance
from foyer.core.templates import SUBJECT_FORMS, fold
from foyer.core.venue import Entry, is_builtin
from foyer.english import cues
from foyer.understanding.words import words

CANDIDATES_FOR_FOLLOW_UP = 3
MOST_WORDS_BESIDE_A_SLOT = 3  # in an answer to "Which room?", such as "I'm looking for the gym"


class Context:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.last_question: Question | None = None
        self.last_named: tuple[Entry, ...] = ()

    def answered(self, question: Question, places: tuple[Entry, ...]) -> None:
        """After a list of places or of events, "it" is no longer the place that was named before."""
        if question.subjects or places or "events" in self._knowledge.book.needs(question.id).forms:
            self.last_named = tuple(dict.fromkeys([*question.subjects, *(places if len(places) == 1 else ())]))

    def completed(self, waiting: Question, missing: str, said: Utterance) -> Question | None:
        """The question that lacked a slot, if these words supply it."""
        meaning = said.meaning
        if fold(missing) in said.question.slots and meaning.reason != "unknown-name":
            may_be_urgent = meaning.id is not None and is_builtin(meaning.id)  # "fire in the gym!"
            brief = meaning.verdict != "sure" and not may_be_urgent and len(said.rest) <= MOST_WORDS_BESIDE_A_SLOT
            if brief or meaning.id == waiting.id:
                return _merged(waiting, said, waiting.words)
        return self.amended(waiting, said)

    def continued(self, said: Utterance) -> Question | None:
        """The last question, changed by a fragment such as "and the gym?" or "what about Sunday?"."""
        last = self.last_question
        if last is None:
            return None
        another_day = said.names_a_day and said.meaning.id == last.id
        if said.meaning.verdict == "sure" and not (cues.carries_on(said.words) or another_day):
            return None
        # After "a large mocha", "and a latte" is not a large one.
        needs = self._knowledge.book.needs(last.id)
        same_subjects = not needs.forms.isdisjoint(SUBJECT_FORMS) and not said.question.subjects
        slots = {kind: entry for kind, entry in last.slots.items() if same_subjects or kind in needs.kinds}
        return self.amended(replace(last, slots=slots), said)

    def amended(self, earlier: Question, said: Utterance) -> Question | None:
        """`earlier` asked anew, if the words do no more than change its place, its day or its subject."""
        needs, fragment = self._knowledge.book.needs(earlier.id), said.question
        named = [word for entry in fragment.subjects for word in words(entry.name)]
        if said.content and self._knowledge.filler.names_subject(needs.placeholders, said.content):
            return _merged(earlier, said, said.content)
        if said.rest:
            return None
        if needs.kinds & fragment.slots.keys() or (named and needs.forms & SUBJECT_FORMS):
            return _merged(earlier, said, earlier.words)
        if named:
            is_a_value = self._knowledge.filler.names_subject(needs.placeholders, named)
            return _merged(earlier, said, ()) if is_a_value else None
        return _merged(earlier, said, earlier.words) if said.names_a_day and needs.day else None

    def referred_to(self, said: Utterance) -> Question | None:
        """The question with its "it" filled in. A pronoun makes the classifier doubt, so the examples' words help."""
        meaning, book = said.meaning, self._knowledge.book
        if meaning.verdict == "sure":
            if question := self.with_last_named(said, said.question.id):
                return question
            if not book.needs(said.question.id).kinds:
                return None
        telling = cues.telling_words(said.rest)
        for candidate in meaning.candidates[:CANDIDATES_FOR_FOLLOW_UP] if telling else ():
            question = self.with_last_named(said, candidate.id)
            if question and telling <= self._knowledge.samples.vocabulary(candidate.id):
                return question
        return None

    def about_the_tables(self, said: Utterance) -> Question | None:
        """A question whose only new words are an event's title or a fact's value, which no example teaches."""
        meaning, filler = said.meaning, self._knowledge.filler
        sure = meaning.verdict == "sure"
        doubted_ids = [candidate.id for candidate in meaning.candidates[:CANDIDATES_FOR_FOLLOW_UP]]
        for answer_id in [said.question.id] if sure else doubted_ids:
            needs, question = self._knowledge.book.needs(answer_id), replace(said.question, id=answer_id)
            if not needs.placeholders or meaning.reason == "misheard":
                continue
            known = self._knowledge.samples.vocabulary(answer_id)
            new = [word for word in said.rest if not cues.telling_words([word]) <= known]
            if new and filler.names_subject(needs.placeholders, new):
                return None if sure else question
            entries = [] if question.subjects else filler.directory.of_category(new)  # "when does the pub close?"
            if about := _about(question, needs, tuple(entries[:1])):
                return question if len(entries) > 1 and needs.kinds else about  # the template is filled for each
        return None

    def with_last_named(self, said: Utterance, answer_id: str) -> Question | None:
        """None unless the words point back, and at something that this answer can be given for."""
        last, question = self.last_question, replace(said.question, id=answer_id)
        if question.subjects or not (last or self.last_named) or not cues.points_back(said.words):
            return None
        needs = self._knowledge.book.needs(answer_id)
        if "events" in needs.forms and last and last.id == answer_id:  # "when does it finish?"
            return _merged(last, said, (*last.words, *question.words))
        return _about(question, needs, self.last_named)


def _about(question: Question, needs: Needs, entries: tuple[Entry, ...]) -> Question | None:
    """None if the answer cannot be given for these entries."""
    slots = {fold(entry.kind): entry for entry in entries}
    if slots and (needs.forms & SUBJECT_FORMS or needs.kinds & slots.keys()):
        return replace(question, slots=slots | question.slots, subjects=entries)
    return None


def _merged(earlier: Question, said: Utterance, its_words: tuple[str, ...]) -> Question:
    fragment = said.question
    return replace(
        earlier,
        words=its_words,
        slots=earlier.slots | fragment.slots,
        subjects=fragment.subjects or earlier.subjects,
        day_words=fragment.words if said.names_a_day else earlier.day_words or earlier.words,
    )
