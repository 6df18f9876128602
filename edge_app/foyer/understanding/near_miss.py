"""Notices a question that has an answer's shape but is about something else: the pharmacy's hours, not the café's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from foyer.core.venue import Entry
from foyer.english.grammar import DETERMINERS, FUNCTION_WORDS, NOT_THINGS, singular, word_list
from foyer.understanding.lexicon import Lexicon, Mention
from foyer.understanding.model_data import Profile

LONGEST_THING = 2  # words


@dataclass(frozen=True)
class Stranger:
    name: str
    certain: bool  # otherwise it may be another word for what the answer is about


@cache
def _common_places() -> Lexicon:
    return Lexicon(Entry("place", name) for name in word_list("places"))


def common_places(question: Sequence[str]) -> list[range]:
    return [range(place.start, place.end) for place in _common_places().find(question)]


def things(question: Sequence[str]) -> Iterator[range]:
    """Where the question names something, as far as can be told from "the" and its like."""
    for index, word in enumerate(question, start=1):
        if word in DETERMINERS:
            following = question[index : index + LONGEST_THING]
            if NOT_THINGS.isdisjoint(following[:1]) and (
                length := len(list(takewhile(lambda word: word not in FUNCTION_WORDS, following)))
            ):
                yield range(index, index + length)


def rules_out(profile: Profile, mentions: Sequence[Mention]) -> bool:
    """Whether the question names other entries than those that the answer is true of."""
    entries = [entry for mention in mentions for entry in mention.entries if entry.kind in profile.only]
    return bool(entries) and not any(entry.name in profile.only[entry.kind] for entry in entries)


def strangers(question: Sequence[str], mentions: Sequence[Mention], profile: Profile) -> list[Stranger]:
    """The things that the question names and the answer knows nothing of."""
    kinds = {entry.kind for mention in mentions for entry in mention.entries}
    singulars = [singular(word) for word in question]
    by_name = bool(profile.needs or profile.only or profile.looks_up)  # the lexicon has every name that will do
    if by_name:
        lacks_subject = bool(profile.needs - kinds) or kinds.isdisjoint(profile.takes)
    else:
        lacks_subject = bool(profile.subject) and profile.subject.isdisjoint(singulars)
    if not lacks_subject and (by_name or profile.open_ended):
        return []
    places = common_places(question)
    placed = {index for span in places for index in span}
    others = [span[:1] for span in things(question) if placed.isdisjoint(span)] if lacks_subject else []
    # The dialogue knows what to do with an entry, unless the answer is about one other thing.
    named = {
        index for mention in mentions for index in range(mention.start, mention.end) if by_name or not lacks_subject
    }
    return [
        Stranger(" ".join(question[span.start : span.stop]), bool(profile.needs) or (by_name and span in places))
        for span in (*places, *others)
        if named.isdisjoint(span) and not profile.vocabulary.issuperset(singulars[span.start : span.stop])
    ]
