"""All that a venue's examples teach."""

import random
from collections import defaultdict

from foyer.core.templates import fold, parse
from foyer.core.venue import Answer, Entry, Venue
from foyer.understanding.lexicon import Lexicon, Mention, names_of
from foyer.understanding.model_data import OFF_TOPIC
from foyer.understanding.words import words
from foyer_models.examples.profiles import Profiler
from foyer_models.examples.tagged import TaggedExample


class ExampleSet:
    """All of a venue's lessons, and a profile of each answer. Labels index `ids`."""

    def __init__(self, venue: Venue) -> None:
        self.lexicon = Lexicon(venue.lexicon)
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in venue.lexicon:
            self.entries[entry.kind].append(entry)
        self._kinds = {fold(kind): kind for kind in self.entries}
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
        rows = [self.rows[answer_id] for answer_id in self.ids]
        self.profiles = Profiler(rows, self.lessons, self.lexicon, venue.settings.name).profiles()
        self._claimed = {
            (kind, name) for profile in self.profiles for kind in profile.only for name in profile.only[kind]
        }

    def wording(self, answer_id: str) -> str:
        """The words of an answer, without its placeholders."""
        row = self.rows[answer_id][0]
        return " ".join(part for part in parse(row.text or row.child_text) if isinstance(part, str)).strip()

    def lesson(self, text: str, label: int) -> TaggedExample:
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
        return TaggedExample(tuple(question), tuple(mentions), label, outright=len(parts) > 1)

    def is_general(self, lesson: TaggedExample) -> bool:
        """Whether it would teach the same with other entries of the same kinds."""
        if not lesson.mentions or lesson.label == OFF_TOPIC:
            return lesson.outright
        profile = self.profiles[lesson.label]
        return all(entry.kind in profile.takes and entry.kind not in profile.only for entry in lesson.entries)

    def varied(self, lesson: TaggedExample, chooser: random.Random) -> TaggedExample:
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
        return TaggedExample((*question, *lesson.words[position:]), tuple(mentions), lesson.label, lesson.outright)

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
