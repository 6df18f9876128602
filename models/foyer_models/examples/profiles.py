"""Works out what each answer is about: every entry of a kind, one entry alone, or a thing that the lexicon lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from foyer.core.templates import SLOT_FORMS, SUBJECT_FORMS, fold, parse, placeholders
from foyer.core.venue import Answer, Entry, is_builtin
from foyer.language.language import Language
from foyer.language.text import TextRules
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.model_data import Profile
from foyer.understanding.things import things_in
from foyer_models.examples.tagged import TaggedExample, grouped

MOSTLY = 0.6  # a thing named by this share of an answer's examples is what the answer is about
OFTEN = 0.25  # and so is an entry named by this share, if the answer's text names it too
ALIKE = 0.6  # the share of words that two patterns have in common when they ask the same thing
MOST_COMPARED, MOST_OWN_COMPARED = 400, 10  # patterns, when looking for one that asks the same of another entry
OPEN_ENDED_THINGS = 0.5  # different things named, for each example
FEWEST_TO_BE_OPEN_ENDED = 8


class _Taught:
    """One answer's rows and examples."""

    def __init__(
        self, rows: Sequence[Answer], examples: list[TaggedExample], kinds: Mapping[str, str], text: TextRules
    ) -> None:
        self.row, self.examples = rows[0], examples
        written = " ".join(f"{row.text} {row.child_text}" for row in rows)
        self.forms = {blank.form for blank in placeholders(written)}
        self.said = text.words(" ".join(part for part in parse(written) if isinstance(part, str)))
        self.needs = {kinds[b.kind] for b in placeholders(written) if b.form in SLOT_FORMS and b.kind in kinds}
        self.general = self.needs | {
            entry.kind for example in examples if example.outright for entry in example.entries
        }
        if self.forms & SUBJECT_FORMS:
            self.general |= set(kinds.values())
        self.named: dict[str, Counter[Entry]] = defaultdict(Counter)  # by kind, where it might hold for those alone
        for example in () if is_builtin(self.row.id) else examples:
            for entry in set(example.entries):
                if entry.kind not in self.general:
                    self.named[entry.kind][entry] += 1

    def main_entry(self, kind: str, share: float) -> Entry | None:
        entry = max(self.named[kind], key=lambda entry: (self.named[kind][entry], entry.name))
        return entry if self.named[kind][entry] >= share * len(self.examples) else None


class Profiler:
    def __init__(
        self,
        rows: Sequence[Sequence[Answer]],
        examples: list[TaggedExample],
        lexicon: Lexicon,
        name: str,
        language: Language,
    ) -> None:
        """`rows` holds each label's rows, and `name` is the venue's."""
        kinds = {fold(entry.kind): entry.kind for entry in lexicon.entries}
        by_label = grouped(examples)
        self._answers = [_Taught(own, by_label[label], kinds, language.text) for label, own in enumerate(rows)]
        self._lexicon = lexicon
        self._venue_words = language.text.words(name)
        self._language = language
        self._naming: dict[str, list[TaggedExample]] = defaultdict(list)
        for example in examples:
            for kind in () if example.outright else {entry.kind for entry in example.entries}:
                self._naming[kind].append(example)
        self._with_own_answer: dict[str, set[Entry]] = defaultdict(set)
        for answer in self._answers:
            for kind in answer.named:
                self._with_own_answer[kind].update(filter(None, [answer.main_entry(kind, MOSTLY)]))

    def profiles(self) -> list[Profile]:
        return list(map(self._profile, self._answers))

    def _profile(self, answer: _Taught) -> Profile:
        own = [example for example in answer.examples if not example.borrowed]
        count = len(own)
        named_things = Counter(chain.from_iterable(set(_things_in(example, self._language)) for example in own))
        subject = {word for word, times in named_things.items() if times >= max(2, MOSTLY * count)}
        varied = len(named_things) >= OPEN_ENDED_THINGS * max(count, FEWEST_TO_BE_OPEN_ENDED)
        vocabulary = chain(answer.said, self._venue_words, *(example.words for example in answer.examples))
        return Profile(
            id=answer.row.id,
            topic=answer.row.topic,
            takes=frozenset(answer.general | answer.named.keys()),
            needs=frozenset(answer.needs),
            only={} if "list" in answer.forms else dict(self._only(answer)),
            subject=frozenset(() if answer.needs or is_builtin(answer.row.id) else subject),
            vocabulary=frozenset(map(self._language.text.stem, vocabulary)),
            open_ended=(varied and not answer.forms and not subject) or answer.row.mood == "urgent",
            looks_up="hours" in answer.forms,
        )

    def _only(self, answer: _Taught) -> Iterator[tuple[str, frozenset[str]]]:
        told_of = {entry for mention in self._lexicon.find(answer.said) for entry in mention.entries}
        for kind, named in answer.named.items():
            one_of_several = answer.main_entry(kind, MOSTLY) and not self._with_own_answer[kind] <= named.keys()
            if answer.main_entry(kind, OFTEN) in told_of or one_of_several or self._others_differ(answer, kind):
                yield kind, frozenset(entry.name for entry in (*named, *told_of) if entry.kind == kind)

    def _others_differ(self, answer: _Taught, kind: str) -> bool:
        """Whether the same question about another entry leads to another answer."""
        own = answer.named[kind].keys()
        patterns = [set(example.pattern) for example in answer.examples if not own.isdisjoint(example.entries)]
        if len(patterns) < MOSTLY * len(answer.examples):
            return False
        others = self._naming[kind][:: 1 + len(self._naming[kind]) // MOST_COMPARED]
        return any(
            len(theirs & ours) >= ALIKE * len(theirs | ours)
            for theirs in (set(other.pattern) for other in others if own.isdisjoint(other.entries))
            for ours in patterns[:MOST_OWN_COMPARED]
        )


def _things_in(example: TaggedExample, language: Language) -> Iterator[str]:
    """What an example names that the lexicon lacks."""
    named = {index for mention in example.mentions for index in range(mention.start, mention.end)}
    for thing in things_in(example.words, language):
        if named.isdisjoint(thing.span):
            yield language.text.stem(example.words[thing.span.start])
