"""Works out what a venue's examples teach: which hold for every entry of a kind, and which for one alone."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from foyer.answering.templates import SLOT_FORMS, SUBJECT_FORMS, fold, parse, placeholders
from foyer.english.grammar import singular
from foyer.understanding.learnt import OFF_TOPIC, Profile, as_pattern, tagged
from foyer.understanding.lexicon import Lexicon, Mention, names_of
from foyer.understanding.near_miss import common_places, things
from foyer.understanding.words import words
from foyer.venue import Answer, Entry, Venue, is_builtin

MOSTLY = 0.6  # a thing named by this share of an answer's examples is what the answer is about
OFTEN = 0.25  # and so is an entry named by this share, if the answer's text names it too
ALIKE = 0.6  # the share of words that two patterns have in common when they ask the same thing
MOST_COMPARED = 400  # patterns, when looking for one that asks the same of another entry
OPEN_ENDED_THINGS = 0.5  # different things named, for each example


@dataclass(frozen=True)
class Lesson:
    """One example, with an entry standing in for each `{kind}`."""

    words: tuple[str, ...]
    mentions: tuple[Mention, ...]
    label: int
    outright: bool  # the author wrote `{kind}`

    @property
    def pattern(self) -> tuple[str, ...]:
        return as_pattern(self.words, self.mentions)

    @property
    def text(self) -> str:
        return tagged(self.words, self.mentions)


class Course:
    """All of a venue's lessons, and a profile of each answer. Labels index `ids`."""

    def __init__(self, venue: Venue) -> None:
        self.lexicon = Lexicon(venue.lexicon)
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in venue.lexicon:
            self.entries[entry.kind].append(entry)
        self._kinds = {fold(kind): kind for kind in self.entries}
        self._venue_words = {singular(word) for word in words(venue.settings.name)}
        self.rows: dict[str, list[Answer]] = defaultdict(list)
        for answer in venue.answers:
            self.rows[answer.id].append(answer)
        self.ids = sorted(self.rows)
        labels: dict[str | None, int] = {answer_id: label for label, answer_id in enumerate(self.ids)}
        lessons = [self.lesson(example.text, labels.get(example.id, OFF_TOPIC)) for example in venue.examples]
        taught = {lesson.label for lesson in lessons if lesson.words}
        lessons += [
            self.lesson(self.wording(answer_id) or answer_id, label)
            for label, answer_id in enumerate(self.ids)
            if label not in taught
        ]
        self.lessons = [lesson for lesson in lessons if lesson.words or lesson.label not in taught]
        by_label = grouped(self.lessons)
        self._naming: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in self.lessons:
            for kind in {mention.entries[0].kind for mention in lesson.mentions if not lesson.outright}:
                self._naming[kind].append(lesson)
        self.profiles = [self._profile(answer_id, by_label[label]) for label, answer_id in enumerate(self.ids)]
        self._claimed = {
            (kind, name) for profile in self.profiles for kind in profile.only for name in profile.only[kind]
        }

    def wording(self, answer_id: str) -> str:
        """The words of an answer, without its placeholders."""
        row = self.rows[answer_id][0]
        return " ".join(part for part in parse(row.text or row.child_text) if isinstance(part, str)).strip()

    def lesson(self, text: str, label: int) -> Lesson:
        parts = parse(text) if "{" in text else (text,)
        chooser = random.Random(text) if len(parts) > 1 else None
        question: list[str] = []
        mentions: list[Mention] = []
        for part in parts:
            kind = None if isinstance(part, str) else self._kinds.get(part.kind)
            if kind and chooser:
                entry = chooser.choice(self.entries[kind])
                more = words(entry.name)
                found = [Mention(0, len(more), (entry,))]
            else:
                more = words(part if isinstance(part, str) else part.written)
                found = self.lexicon.find(more)
            mentions += [Mention(len(question) + m.start, len(question) + m.end, m.entries) for m in found]
            question += more
        return Lesson(tuple(question), tuple(mentions), label, outright=len(parts) > 1)

    def is_general(self, lesson: Lesson) -> bool:
        """Whether it would teach the same with other entries of the same kinds."""
        if not lesson.mentions or lesson.label == OFF_TOPIC:
            return lesson.outright
        profile = self.profiles[lesson.label]
        return all(mention.entries[0].kind in profile.takes - profile.only.keys() for mention in lesson.mentions)

    def varied(self, lesson: Lesson, chooser: random.Random) -> Lesson:
        """The same lesson with other names, where its answer allows them."""
        general = self.is_general(lesson)
        question: list[str] = []
        mentions = []
        position = 0
        for mention in lesson.mentions:
            entry = mention.entries[0]
            if general and ((other := chooser.choice(self.entries[entry.kind])).kind, other.name) not in self._claimed:
                entry = other
            question += lesson.words[position : mention.start]
            name = words(chooser.choice(names_of(entry)))
            mentions.append(Mention(len(question), len(question) + len(name), (entry,)))
            question += name
            position = mention.end
        return Lesson((*question, *lesson.words[position:]), tuple(mentions), lesson.label, lesson.outright)

    def exact(self) -> dict[str, int]:
        """Each example's label; and each pattern's, where it is general and no other answer has it."""
        claims: dict[str, set[int]] = defaultdict(set)
        for lesson in self.lessons:
            if not lesson.outright:
                claims[" ".join(lesson.words)].add(lesson.label)
            if lesson.mentions and self.is_general(lesson):
                claims[" ".join(lesson.pattern)].add(lesson.label)
        for lesson in self.lessons:
            if lesson.mentions and not self.is_general(lesson):
                claims.pop(" ".join(lesson.pattern), None)
        return {text: labels.pop() for text, labels in claims.items() if len(labels) == 1}

    def _profile(self, answer_id: str, lessons: list[Lesson]) -> Profile:
        rows = self.rows[answer_id]
        written = " ".join(f"{row.text} {row.child_text}" for row in rows)
        blanks = placeholders(written)
        said = words(" ".join(part for part in parse(written) if isinstance(part, str)))
        needs = {self._kinds[blank.kind] for blank in blanks if blank.form in SLOT_FORMS and blank.kind in self._kinds}
        looks_up = any(blank.form in SUBJECT_FORMS or blank.form == "list" for blank in blanks)
        general = needs | {m.entries[0].kind for lesson in lessons if lesson.outright for m in lesson.mentions}
        named = Counter(entry for lesson in lessons for entry in {m.entries[0] for m in lesson.mentions})
        told_of = {entry for mention in self.lexicon.find(said) for entry in mention.entries}
        only = {}
        for kind in {entry.kind for entry in named} - general:
            own = {entry for entry in named if entry.kind == kind}
            naming = [lesson for lesson in lessons if any(m.entries[0] in own for m in lesson.mentions)]
            if looks_up or is_builtin(answer_id):
                continue
            main = max(own, key=lambda entry: (named[entry], entry.name))
            is_about = named[main] >= OFTEN * len(lessons) and main in told_of
            if is_about or (len(naming) >= MOSTLY * len(lessons) and self._others_differ(kind, own, naming)):
                only[kind] = frozenset(entry.name for entry in own | told_of if entry.kind == kind)
        takes = general | only.keys() | (set() if is_builtin(answer_id) else {entry.kind for entry in named})
        if any(blank.form in SUBJECT_FORMS for blank in blanks):
            takes |= self.entries.keys()
        named_things = Counter(chain.from_iterable(set(_things_in(lesson)) for lesson in lessons))
        subject = {word for word, count in named_things.items() if count >= max(2, MOSTLY * len(lessons))}
        vocabulary = {singular(word) for word in chain(said, *(lesson.words for lesson in lessons))} | self._venue_words
        open_ended = not blanks and not subject and len(named_things) >= OPEN_ENDED_THINGS * max(len(lessons), 8)
        return Profile(
            answer_id,
            rows[0].topic,
            frozenset(takes),
            frozenset(needs),
            only,
            frozenset(() if needs or is_builtin(answer_id) else subject),
            frozenset(vocabulary),
            open_ended or rows[0].mood == "urgent",
            any(blank.form == "hours" for blank in blanks),
        )

    def _others_differ(self, kind: str, own: set[Entry], lessons: Sequence[Lesson]) -> bool:
        """Whether the same question about another entry leads to another answer."""
        patterns = [set(lesson.pattern) for lesson in lessons[:10]]
        for other in self._naming[kind][:: 1 + len(self._naming[kind]) // MOST_COMPARED]:
            if other.label != lessons[0].label and own.isdisjoint(mention.entries[0] for mention in other.mentions):
                theirs = set(other.pattern)
                if any(len(theirs & ours) >= ALIKE * len(theirs | ours) for ours in patterns):
                    return True
        return False


def grouped(lessons: Iterable[Lesson]) -> dict[int, list[Lesson]]:
    by_label = defaultdict(list)
    for lesson in lessons:
        by_label[lesson.label].append(lesson)
    return by_label


def _things_in(lesson: Lesson) -> Iterator[str]:
    """What an example names that the lexicon lacks."""
    named = {index for mention in lesson.mentions for index in range(mention.start, mention.end)}
    for span in chain(things(lesson.words), common_places(lesson.words)):
        if named.isdisjoint(span):
            yield singular(lesson.words[span.start])
