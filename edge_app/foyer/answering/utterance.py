"""One turn's words, taken apart as far as following a conversation needs."""

from dataclasses import dataclass

from foyer.answering.question import Question
from foyer.core.templates import fold
from foyer.core.venue import Entry, Settings
from foyer.english.calendar_words import CalendarWords
from foyer.english.cues import beyond_padding
from foyer.english.days import ANY_DAY, find_period, with_month_names, without_period
from foyer.understanding.lexicon import Lexicon
from foyer.understanding.meaning import Meaning
from foyer.understanding.words import words


@dataclass(frozen=True)
class Utterance:
    meaning: Meaning
    words: tuple[str, ...]
    question: Question  # as it stands, with no memory; its id is empty when nothing was understood
    names_a_day: bool
    content: tuple[str, ...]  # what it says beyond names and padding such as "what about"
    rest: tuple[str, ...]  # the same, without the day


def take_apart(meaning: Meaning, settings: Settings) -> Utterance:
    things = [entry for entry in meaning.slots.values() if not _is_a_day(entry.name)]
    names, as_written = Lexicon(things), words(meaning.text)
    said = words(with_month_names(meaning.text, CalendarWords.of(settings).american))
    if len(names.find(said)) < len(names.find(as_written)):  # the figures were a name's, as in "Room 2/3"
        said = as_written
    unnamed, found = list(said), set[Entry]()
    for mention in reversed(names.find(said)):
        del unnamed[mention.start : mention.end]
        found.update(mention.entries)
    period = find_period(unnamed, ANY_DAY)
    content = beyond_padding(unnamed, beside_a_name=bool(things))
    rest = without_period(content, period)
    # A name that was found by its sound is still among the words, and may have been heard as one word more.
    if len(rest) <= sum(len(words(entry.name)) + 1 for entry in things if entry not in found):
        rest = []
    question = Question(
        id=meaning.id or "",
        words=tuple(unnamed),
        slots={fold(kind): entry for kind, entry in meaning.slots.items()},
        subjects=tuple(entry for entry in things if fold(entry.name) != fold(settings.name)),
        child=meaning.speaker == "child",
        confidence=meaning.confidence,
    )
    return Utterance(meaning, tuple(said), question, period is not None, tuple(content), tuple(rest))


def _is_a_day(name: str) -> bool:
    said = words(name)
    period = find_period(said, ANY_DAY)
    return period is not None and not without_period(said, period)
