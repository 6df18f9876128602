"""What the dialogue asks of the venue's tables, and what comes back."""

from dataclasses import dataclass, field
from datetime import date

from foyer.core.reply import Table
from foyer.core.venue import Entry
from foyer.english.days import Period, find_period


@dataclass(frozen=True)
class Question:
    """One question, perhaps put together from several turns."""

    id: str
    words: tuple[str, ...] = ()  # without the names of its slots
    slots: dict[str, Entry] = field(default_factory=dict)  # by folded kind
    subjects: tuple[Entry, ...] = ()  # the slots that could have hours or events: not days, nor the venue itself
    day_words: tuple[str, ...] = ()  # the day of an earlier turn, or a day that is also in the lexicon
    child: bool = False
    confidence: float = 0.0

    def period(self, today: date) -> Period | None:
        return find_period(self.day_words or self.words, today)


@dataclass(frozen=True)
class Told:
    """An answer, or the part of one that was looked up."""

    text: str
    table: Table | None = None
    places: tuple[Entry, ...] = ()
    afterword: str = ""  # sentences to follow the author's, where `text` is only a phrase


@dataclass(frozen=True)
class Missing:
    """The visitor must first name an entry of a kind, or a value of a fact."""

    name: str  # the kind or fact as the author spells it
    text: str
    choices: tuple[str, ...]  # the first few


@dataclass(frozen=True)
class NotKnown:
    text: str
    reason: str


Lookup = Told | Missing | NotKnown
