"""Works out what each answer is about: every entry of a kind, one entry alone, or a thing that the lexicon lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from foyer.core.templates import SLOT_FORMS, SUBJECT_FORMS, fold, parse, placeholders
from foyer.core.venue import Answer, Entry, is_builtin
from foyer.english.grammar import singular
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.model_data import Profile
from foyer.understanding.near_miss import common_places, things
from foyer.understanding.words import words
from foyer_models.examples.tagged import TaggedExample, grouped

MOSTLY = 0.6  # a thing named by this share of an answer's examples is what the answer is about
OFTEN = 0.25  # and so is an entry named by this share, if the answer's text names it too
ALIKE = 0.6  # the share of words that two patterns have in common when they ask the same thing
MOST_COMPARED, MOST_OWN_COMPARED = 400, 10  # patterns, when looking for one that asks the same of another entry
OPEN_ENDED_THINGS = 0.5  # different things named, for each example
FEWEST_TO_BE_OPEN_ENDED = 8


class _Topic:
    """One answer's rows and lessons."""

    def __init__(self, rows: Sequence[Answer], lessons: list[TaggedExample], kinds: Mapping[str, str]) -> None:
        self.row, self.lessons = rows[0], lessons
        written = " ".join(f"{row.text} {row.child_text}" for row in rows)
        self.forms = {blank.form for blank in placeholders(written)}
        self.said = words(" ".join(part for part in parse(written) if isinstance(part, str)))
        self.needs = {kinds[b.kind] for b in placeholders(written) if b.form in SLOT_FORMS and b.kind in kinds}
        self.general = self.needs | {entry.kind for lesson in lessons if lesson.outright for entry in lesson.entries}
        if self.forms & SUBJECT_FORMS:
            self.general |= set(kinds.values())
        self.named: dict[str, Counter[Entry]] = defaultdict(Counter)  # by kind, where it might hold for those alone
        for lesson in () if is_builtin(self.row.id) else lessons:
            for entry in set(lesson.entries):
                if entry.kind not in self.general:
                    self.named[entry.kind][entry] += 1

    def main_entry(self, kind: str, share: float) -> Entry | None:
        entry = max(self.named[kind], key=lambda entry: (self.named[kind][entry], entry.name))
        return entry if self.named[kind][entry] >= share * len(self.lessons) else None


class Profiler:
    def __init__(
        self, rows: Sequence[Sequence[Answer]], lessons: list[TaggedExample], lexicon: Lexicon, name: str
    ) -> None:
        """`rows` holds each label's rows, and `name` is the venue's."""
        kinds = {fold(entry.kind): entry.kind for entry in lexicon.entries}
        by_label = grouped(lessons)
        self._topics = [_Topic(own, by_label[label], kinds) for label, own in enumerate(rows)]
        self._lexicon = lexicon
        self._venue_words = words(name)
        self._naming: dict[str, list[TaggedExample]] = defaultdict(list)
        for lesson in lessons:
            for kind in () if lesson.outright else {entry.kind for entry in lesson.entries}:
                self._naming[kind].append(lesson)
        self._with_own_answer: dict[str, set[Entry]] = defaultdict(set)
        for topic in self._topics:
            for kind in topic.named:
                self._with_own_answer[kind].update(filter(None, [topic.main_entry(kind, MOSTLY)]))

    def profiles(self) -> list[Profile]:
        return list(map(self._profile, self._topics))

    def _profile(self, topic: _Topic) -> Profile:
        count = len(topic.lessons)
        named_things = Counter(chain.from_iterable(set(_things_in(lesson)) for lesson in topic.lessons))
        subject = {word for word, times in named_things.items() if times >= max(2, MOSTLY * count)}
        varied = len(named_things) >= OPEN_ENDED_THINGS * max(count, FEWEST_TO_BE_OPEN_ENDED)
        vocabulary = chain(topic.said, self._venue_words, *(lesson.words for lesson in topic.lessons))
        return Profile(
            id=topic.row.id,
            topic=topic.row.topic,
            takes=frozenset(topic.general | topic.named.keys()),
            needs=frozenset(topic.needs),
            only={} if "list" in topic.forms else dict(self._only(topic)),
            subject=frozenset(() if topic.needs or is_builtin(topic.row.id) else subject),
            vocabulary=frozenset(map(singular, vocabulary)),
            open_ended=(varied and not topic.forms and not subject) or topic.row.mood == "urgent",
            looks_up="hours" in topic.forms,
        )

    def _only(self, topic: _Topic) -> Iterator[tuple[str, frozenset[str]]]:
        told_of = {entry for mention in self._lexicon.find(topic.said) for entry in mention.entries}
        for kind, named in topic.named.items():
            one_of_several = topic.main_entry(kind, MOSTLY) and not self._with_own_answer[kind] <= named.keys()
            if topic.main_entry(kind, OFTEN) in told_of or one_of_several or self._others_differ(topic, kind):
                yield kind, frozenset(entry.name for entry in (*named, *told_of) if entry.kind == kind)

    def _others_differ(self, topic: _Topic, kind: str) -> bool:
        """Whether the same question about another entry leads to another answer."""
        own = topic.named[kind].keys()
        patterns = [set(lesson.pattern) for lesson in topic.lessons if not own.isdisjoint(lesson.entries)]
        if len(patterns) < MOSTLY * len(topic.lessons):
            return False
        others = self._naming[kind][:: 1 + len(self._naming[kind]) // MOST_COMPARED]
        return any(
            len(theirs & ours) >= ALIKE * len(theirs | ours)
            for theirs in (set(other.pattern) for other in others if own.isdisjoint(other.entries))
            for ours in patterns[:MOST_OWN_COMPARED]
        )


def _things_in(lesson: TaggedExample) -> Iterator[str]:
    """What an example names that the lexicon lacks."""
    named = {index for mention in lesson.mentions for index in range(mention.start, mention.end)}
    for span in chain(things(lesson.words), common_places(lesson.words)):
        if named.isdisjoint(span):
            yield singular(lesson.words[span.start])
