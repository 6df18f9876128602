"""Tells the beam search how much the venue expects each next word, or the first letters of one."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import msgspec

from foyer.hearing.phrase_table import BEGIN, FINISH, ORDER, Phrases, PhraseTable, Span

PHRASES, STRENGTH = "phrases.json", "strength.json"
TYPICAL_LETTERS = 5  # a longer new word costs more, or running words together would pay
MOST_PARSES = 3
MOST_PROPOSALS = 40
REMEMBERED_STATES = 1024


@dataclass(frozen=True)
class Strength:
    weight: float
    chance: float  # how likely the recogniser is taken to find a word with no steering
    strictness: float  # the power to which the probability of a new word is raised
    coverage: float  # scales the reward for matching the sound, so that leaving words out does not pay


# The last few words, with names as `{kind}`; then, inside a name, its kind and its words so far.
Parse = tuple[tuple[str, ...], str, str]
# The ways of reading the words so far, each with its probability. "A" may be an article, or begin "a bit of milk".
State = tuple[tuple[Parse, float], ...]

OPENING: State = ((((BEGIN,), "", ""), 1.0),)


class Outlook:
    """What may come next in one state."""

    def __init__(self, table: PhraseTable, strength: Strength, state: State) -> None:
        self._table = table
        self._strength = strength
        self._words: list[tuple[Span, float, tuple[str, ...]]] = []  # with the worth of a count, and the context
        self._names: list[tuple[Span, float, tuple[str, ...], str]] = []  # with the worth of a name, and its kind
        self._new: list[tuple[float, tuple[str, ...]]] = []
        self._bonuses = {"": 0.0}
        for (context, kind, begun), share in state:
            levels, remaining = table.after(context)
            if kind:
                longer = _longer_names(table.names[kind].narrow(begun))
                self._names.append((longer, share / len(longer), context, kind))
                self._new.append((share * remaining, context))
                continue
            self._words += [(span, share * worth, context) for span, worth in levels]
            self._new.append((share * remaining, context))
            for kind, names in table.names.items():
                if expected := sum(worth * table.count(span.narrow(kind + " ")) for span, worth in levels):
                    self._names.append((names, share * expected / len(names), context, kind))
        self._new_word = sum(share for share, _ in self._new) ** strength.strictness

    def bonus(self, letters: str) -> float:
        """Nats for a word that begins with `letters`, which end in a space once it is whole."""
        if letters not in self._bonuses:
            seen = sum(worth * self._table.count(span.narrow(letters)) for span, worth, _ in self._words)
            seen += sum(worth * len(span.narrow(letters)) for span, worth, _, _ in self._names)
            new = self._new_word ** max(1.0, len(letters) / TYPICAL_LETTERS)
            self._bonuses[letters] = self._strength.weight * math.log(seen / self._strength.chance + new + 1e-30)
        return self._bonuses[letters]

    @property
    def goes_on(self) -> float:
        """How often the venue's questions have more words after these. One word of context tells too little."""
        count = self._table.count
        return sum(
            worth * (count(span) - count(span.narrow(FINISH + " ")))
            for span, worth, _ in self._words
            if span.head.count(" ") > 1
        )

    def proposals(self, letters: str) -> set[str]:
        """The endings of the likeliest words that begin with `letters`, from each source that has only a few."""
        sources = [(worth * self._table.count(span), span) for span, worth, _ in self._words]
        sources += [(worth * len(span), span) for span, worth, _, _ in self._names]
        found: set[str] = set()
        for _, span in sorted(sources, key=lambda source: -source[0]):
            more = found.union(islice(span.narrow(letters).endings(), MOST_PROPOSALS + 1))
            found = more if len(more) <= MOST_PROPOSALS else found
        return found

    def after(self, word: str) -> State:
        parses: dict[Parse, float] = defaultdict(float)
        for span, worth, context in self._words:
            parses[_then(context, word)] += worth * self._table.count(span.narrow(word + " "))
        for span, worth, context, kind in self._names:
            going_on = _longer_names(named := span.narrow(word + " "))
            parses[context, kind, named.head] += worth * len(going_on)
            parses[_then(context, kind)] += worth * (len(named) - len(going_on))
        if not any(parses.values()):
            for share, context in self._new:
                parses[_then(context, word)] += share
        best = sorted(parses.items(), key=lambda parse: -parse[1])[:MOST_PARSES]
        total = sum(share for _, share in best)
        return tuple((parse, rounded) for parse, share in best if (rounded := round(share / total, 3)))


class Steering:
    def __init__(self, phrases: Phrases, strength: Strength) -> None:
        table = PhraseTable(phrases)
        self.strength = strength
        self.outlook = lru_cache(REMEMBERED_STATES)(lambda state: Outlook(table, strength, state))


def read_steering(folder: Path) -> Steering:
    phrases = msgspec.json.decode((folder / PHRASES).read_bytes(), type=Phrases)
    return Steering(phrases, msgspec.json.decode((folder / STRENGTH).read_bytes(), type=Strength))


def _then(context: tuple[str, ...], word: str) -> Parse:
    return (*context, word)[1 - ORDER :], "", ""


def _longer_names(names: Span) -> Span:
    """Leaves out the name that is complete, which sorts first."""
    complete = bool(names) and names.phrases[names.low] == names.head
    return Span(names.phrases, names.head, names.low + complete, names.high)
