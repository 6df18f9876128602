"""What one visitor has said about getting around, and the questions about the way that their words stand for."""

from dataclasses import replace

from foyer.core.templates import fold
from foyer.core.venue import Entry, is_builtin
from foyer.understanding.danger import FIRE
from foyer.understanding.meaning import Meaning
from foyer.understanding.question import Question, WayAsked
from foyer.understanding.reader import Reader
from foyer.understanding.way_reader import KIOSK, WayMention

EXAMPLES_CONSIDERED = 8


class WayTalk:
    """It does nothing in a venue with no paths."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._requirements = reader.requirements
        self._ways = reader.ways
        self.step_free = False
        self._shuns_lifts = False
        self._stands_at: Entry | None = None
        self._last: Question | None = None  # the latest that asked for a route
        self._just_given = self._follows_a_route = False
        self._just_wished = self._follows_a_wish = False
        self._is_on_fire = False

    def hear(self, meaning: Meaning) -> None:
        """Notes what holds for the rest of the visit, whatever else the words ask."""
        self._follows_a_route, self._just_given = self._just_given, False
        self._follows_a_wish, self._just_wished = self._just_wished, False
        if self._ways is None or meaning.reason in ("misheard", "tapped"):
            return
        self._is_on_fire |= meaning.concern.urgent and meaning.concern.answer_id == FIRE
        wishes = self._ways.wishes(meaning.reading.text)
        if wishes & {"step-free", "needs-lift"} or self._doubts_the_steps(meaning):
            self.step_free, self._shuns_lifts = True, "no-lift" in wishes
        elif wishes & {"any-way", "stairs", "no-lift"}:
            self.step_free &= wishes.isdisjoint({"any-way", "stairs"})
            self._shuns_lifts |= not wishes.isdisjoint({"no-lift", "stairs"})

    def asked(self, meaning: Meaning, last_named: tuple[Entry, ...]) -> Question | None:
        """A question about the way that the classifier missed or took amiss, or the last one asked anew."""
        if self._ways is None or meaning.unknown_name or meaning.reason == "misheard":
            return None
        if self._doubts_the_steps(meaning):
            return self.again()
        said, sure = self._ways.read(meaning.reading), meaning.verdict == "sure" and not is_builtin(meaning.id or "")
        has_start = bool(said.start or said.unknown_start)
        if said.several_goals or said.other_words > (said.has_wish and not said.goals and not sure):
            return None
        if not said.goals:
            return self._changed(meaning, said, last_named)
        from_and_to, carries_on = has_start and not said.is_at_start, meaning.reading.signals.carries_on
        if sure and not self._requirements.of(meaning.id or "").routes:
            wanted = meaning.confidence < 1 and (from_and_to or (said.asks and (said.has_wish or has_start)))
        else:
            names_it = self._follows_a_wish or (said.any_will_do and not carries_on)
            wanted = said.asks or has_start or said.has_wish or said.from_there or names_it
        if self._last and self._follows_a_route and carries_on and not said.asks:
            kept = replace(said, start=said.start or (None if said.from_there else self._last.way.start))
            wanted, said = wanted or not meaning.reading.rest, kept  # "and the library?" starts where the last did
        return self._question(meaning, said, said.goals) if wanted else None

    def only_wishes(self, meaning: Meaning) -> bool:
        """Whether the words say what the visitor can climb, and ask nothing."""
        if self._ways is None or meaning.reason == "misheard":
            return False
        said = self._ways.read(meaning.reading)
        self._just_wished = said.has_wish and not said.goals and said.other_words <= 1
        return self._just_wished

    def completed(self, question: Question, meaning: Meaning) -> Question:
        """With all that the words and the visit say of the way, if its answer has any use for that."""
        required = self._requirements.of(question.id)
        if self._ways is None:
            return question
        if not question.way.is_read and meaning.reason != "tapped":
            said = self._ways.read(meaning.reading)
            if required.routes:
                question = self._with(question, said)
            elif self._reader.language.ways.says("nearest", meaning.reading.words):
                among = tuple(entry for entry in said.goals if fold(entry.kind) in required.kinds)
                question = replace(question, way=WayAsked(start=said.start, among=among, nearest_first=True))
        return self._as_wished(replace(question, way=replace(question.way, is_read=False)))

    def given(self, question: Question) -> None:
        if self._requirements.of(question.id).routes:
            self._last, self._just_given = question, True

    def again(self) -> Question | None:
        """The visit's last route, as the visitor now wants it."""
        last = self._last
        return last and self._as_wished(replace(last, way=replace(last.way, only_the_way=True, is_read=True)))

    def _as_wished(self, question: Question) -> Question:
        step_free = self.step_free or self._is_for_step_free(question.id)
        way = replace(question.way, step_free=step_free, shuns_lifts=self._shuns_lifts, on_fire=self._is_on_fire)
        return replace(question, way=way)

    def _doubts_the_steps(self, meaning: Meaning) -> bool:
        return self._follows_a_route and self._reader.language.ways.doubts_the_steps(meaning.reading.words)

    def _changed(self, meaning: Meaning, said: WayMention, last_named: tuple[Entry, ...]) -> Question | None:
        """For words that name no goal: "without stairs?", "and from the café?", "how do I get back?"."""
        last, has_start = self._last, bool(said.start or said.unknown_start)
        starts = {said.start, last.way.start if last else None}
        named = tuple(entry for entry in last_named if entry not in starts)
        if last and said.back and (goal := self._goal_of(last)):
            home = last.way.start or Entry(KIOSK, "")
            way = WayAsked(start=said.start or goal, only_the_way=True, is_read=True)
            return replace(last, slots={fold(goal.kind): home}, subjects=(), way=way)
        if not (has_start or said.from_here or said.has_wish):
            return None
        points_elsewhere = named and said.asks and meaning.reading.signals.points_back
        if last and not (points_elsewhere and self._goal_of(last) not in named):
            if said.has_wish and not has_start and self._ways and self._ways.wishes(meaning.reading.text) == {"denied"}:
                return None
            start = said.start if has_start or said.from_here else last.way.start
            self._note_start(said)
            unknown = said.unknown_start if has_start or said.from_here else last.way.unknown_start
            way = replace(last.way, start=start, unknown_start=unknown, only_the_way=True, is_read=True)
            return replace(last, way=way)
        if named and (points_elsewhere or has_start):
            return self._question(meaning, said, named[:1])
        if said.start and (ids := self._requirements.route_ids):  # so that it asks where to
            return self._with(Question(ids[0], child=meaning.speaker == "child"), said)
        return None

    def _question(self, meaning: Meaning, said: WayMention, goals: tuple[Entry, ...]) -> Question | None:
        kind = fold(goals[0].kind)
        if goals[0].kind == KIOSK:  # no answer is about one, so the way to it is given alone
            for answer_id in self._requirements.route_ids[:1]:
                question = self._with(replace(Question.of(meaning), id=answer_id), said)
                slots = {min(self._requirements.of(answer_id).routes): goals[0]}
                return replace(question, slots=slots, subjects=(), way=replace(question.way, only_the_way=True))
        likeliest = [meaning.id or "", *(candidate.id for candidate in meaning.candidates)]
        ids = [one for one in (*likeliest, *self._requirements.route_ids) if kind in self._requirements.of(one).routes]
        if not (meaning.verdict == "sure" and meaning.id in ids):
            ids.sort(key=lambda one: self._is_for_step_free(one) > self.step_free)
        return self._with(replace(Question.of(meaning), id=ids[0]), replace(said, goals=goals)) if ids else None

    def _with(self, question: Question, said: WayMention) -> Question:
        kinds = self._requirements.of(question.id).routes
        goals = () if said.several_goals else tuple(entry for entry in said.goals if fold(entry.kind) in kinds)
        self._note_start(said)
        start = said.start or (self._goal_of(self._last) if said.from_there and self._last else None)
        unknown_start = said.unknown_start
        if not (start or said.from_here or unknown_start):  # a follow-up keeps the start of what it follows
            start, unknown_start = question.way.start or self._stands_at, question.way.unknown_start
        slots = {kind: entry for kind, entry in question.slots.items() if entry != said.start or entry in goals}
        if len(goals) == 1:
            slots[fold(goals[0].kind)] = goals[0]
        among = goals if said.any_will_do else () if said.goals else question.way.among
        return replace(
            question,
            slots=slots,
            subjects=tuple(entry for entry in slots.values() if entry in (*question.subjects, *goals)),
            partly_named=goals if len(goals) > 1 else question.partly_named,
            way=WayAsked(start=start, unknown_start=unknown_start, among=among, is_read=True),
        )

    def _note_start(self, said: WayMention) -> None:
        if said.is_at_start or said.from_here:
            self._stands_at = said.start

    def _goal_of(self, question: Question) -> Entry | None:
        kinds = self._requirements.of(question.id).routes
        return next((entry for kind, entry in question.slots.items() if kind in kinds), None)

    def _is_for_step_free(self, answer_id: str) -> bool:
        """An answer that the author wrote for wheelchairs never gives stairs, however it came to be chosen."""
        if self._ways is None or not self._requirements.of(answer_id).routes:
            return False
        examples = self._requirements.examples(answer_id)[:EXAMPLES_CONSIDERED]
        return 2 * sum("step-free" in self._ways.wishes(example) for example in examples) > len(examples)
