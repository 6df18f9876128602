"""All that a venue's examples teach."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from foyer.core.templates import fold, parse
from foyer.core.venue import Answer, Entry, Venue, is_builtin
from foyer.language.language import Language
from foyer.language.loading import language_of
from foyer.understanding.lexicon import Lexicon, Mention, names_of
from foyer.understanding.model_data import OFF_TOPIC, tagged
from foyer_models.examples.profiles import Profiler
from foyer_models.examples.tagged import TaggedExample


class ExampleSet:
    """All of a venue's examples, and a profile of each answer. Labels index `ids`."""

    def __init__(self, venue: Venue, language: Language, lenders: Sequence["ExampleSet"] = ()) -> None:
        """`lenders` are the venue's other editions, whose examples serve this one too."""
        self.venue = venue
        self.is_multilingual = bool(lenders) or language.code != "en"
        self.language = language
        self.lexicon = Lexicon(venue.lexicon, language)
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in venue.lexicon:
            self.entries[entry.kind].append(entry)
        self._kinds = {fold(kind): kind for kind in self.entries}
        self.rows: dict[str, list[Answer]] = defaultdict(list)
        for answer in venue.answers:
            self.rows[answer.id].append(answer)
        asked_for = {example.id for one in (self, *lenders) for example in one.venue.examples}
        # A built-in answer with no examples is reached only through the danger detector.
        self.ids = sorted(answer_id for answer_id in self.rows if answer_id in asked_for or not is_builtin(answer_id))
        labels: dict[str | None, int] = {answer_id: label for label, answer_id in enumerate(self.ids)}
        examples = [example for lender in lenders for example in self._borrowed(lender, labels)]
        examples += [self.tag(example.text, labels.get(example.id, OFF_TOPIC)) for example in venue.examples]
        taught = {example.label for example in examples if example.words}
        examples += [
            self.tag(self.wording(answer_id) or answer_id, label)
            for label, answer_id in enumerate(self.ids)
            if label not in taught
        ]
        self.examples = [example for example in examples if example.words or example.label not in taught]
        rows = [self.rows[answer_id] for answer_id in self.ids]
        self.profiles = Profiler(rows, self.examples, self.lexicon, venue.settings.name, language).profiles()
        self._claimed = {
            (kind, name) for profile in self.profiles for kind in profile.only for name in profile.only[kind]
        }

    def _borrowed(self, lender: "ExampleSet", labels: dict[str | None, int]) -> Iterator[TaggedExample]:
        own_entry = dict(zip(lender.venue.lexicon, self.venue.lexicon, strict=True))
        for example in lender.venue.examples:
            if not is_builtin(example.id or ""):
                lent = lender.tag(example.text, labels.get(example.id, OFF_TOPIC))
                mentions = (
                    replace(one, entries=tuple(map(own_entry.__getitem__, one.entries))) for one in lent.mentions
                )
                yield replace(lent, mentions=tuple(mentions), borrowed=True)

    def wording(self, answer_id: str) -> str:
        """The words of an answer, without its placeholders."""
        row = self.rows[answer_id][0]
        return " ".join(part for part in parse(row.text or row.child_text) if isinstance(part, str)).strip()

    def tag(self, text: str, label: int) -> TaggedExample:
        parts = parse(text) if "{" in text else (text,)
        chooser = random.Random(text) if len(parts) > 1 else None
        question: list[str] = []
        mentions: list[Mention] = []
        for part in parts:
            kind = None if isinstance(part, str) else self._kinds.get(part.kind)
            if kind and chooser:
                entry = chooser.choice(self.entries[kind])
                more = self.language.text.words(entry.name)
                found = [Mention(0, len(more), (entry,))]
            else:
                more = self.language.text.words(part if isinstance(part, str) else part.written)
                found = self.lexicon.find(more)
            mentions += [Mention(len(question) + m.start, len(question) + m.end, m.entries) for m in found]
            question += more
        return self._tagged(question, mentions, label, outright=len(parts) > 1)

    def is_general(self, example: TaggedExample) -> bool:
        """Whether it would teach the same with other entries of the same kinds."""
        if not example.mentions or example.label == OFF_TOPIC:
            return example.outright
        profile = self.profiles[example.label]
        return all(entry.kind in profile.takes and entry.kind not in profile.only for entry in example.entries)

    def varied(self, example: TaggedExample, chooser: random.Random) -> TaggedExample:
        """The same example with other names, where its answer allows them."""
        general = self.is_general(example)
        question: list[str] = []
        mentions = []
        position = 0
        for mention in example.mentions:
            entry = mention.entries[0]
            if general and ((other := chooser.choice(self.entries[entry.kind])).kind, other.name) not in self._claimed:
                entry = other
            question += example.words[position : mention.start]
            name = self.language.text.words(chooser.choice(names_of(entry)))
            mentions.append(Mention(len(question), len(question) + len(name), (entry,)))
            question += name
            position = mention.end
        return self._tagged([*question, *example.words[position:]], mentions, example.label, example.outright)

    def exact(self) -> dict[str, int]:
        """Each example's label; and each pattern's, where it is general and no other answer has it."""
        claims: dict[str, set[int]] = defaultdict(set)
        for example in self.examples:
            if not example.outright:
                claims[" ".join(example.words)].add(example.label)
            if example.mentions and self.is_general(example):
                claims[" ".join(example.pattern)].add(example.label)
        for example in self.examples:
            if example.mentions and not self.is_general(example):
                claims.pop(" ".join(example.pattern), None)
        return {text: labels.pop() for text, labels in claims.items() if len(labels) == 1}

    def _tagged(self, words: list[str], mentions: list[Mention], label: int, outright: bool) -> TaggedExample:
        return TaggedExample(
            tuple(words), tuple(mentions), label, outright, tagged(words, mentions, self.language.text)
        )


def example_sets(venue: Venue) -> list[ExampleSet]:
    """One for each edition. English as the default borrows nothing, so more languages change none of its answers."""
    alone = [ExampleSet(edition, language_of(edition.settings)) for edition in (venue, *venue.editions)]
    return [
        ExampleSet(one.venue, one.language, [other for other in alone if other is not one])
        if venue.editions and (one.is_multilingual or one.venue is not venue)
        else one
        for one in alone
    ]
