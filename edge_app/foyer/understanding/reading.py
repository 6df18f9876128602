"""A question, taken apart once. Every position is an index into its words."""

from dataclasses import dataclass, field

from foyer.core.venue import Entry
from foyer.language.cues import HoursAspect, Signals
from foyer.language.days import DayExpression, DayMention
from foyer.understanding.directory import Column, Group
from foyer.understanding.lexicon import Mention

Positions = frozenset[int]


@dataclass(frozen=True)
class Thing:
    """Words that name something, whether or not the venue has it."""

    span: range
    is_place: bool  # one of the language's common places; otherwise only "the" or its like marks it


@dataclass(frozen=True)
class ValueMention:
    """The "second floor" by which a list is chosen."""

    column: Column
    group: Group
    positions: Positions


@dataclass(frozen=True)
class EventMention:
    """What the words would mean to an answer that gives events."""

    titles: frozenset[str] = frozenset()
    positions: Positions = frozenset()  # the words of those titles, and general ones such as "class"
    unlisted: bool = False  # they name an event that the programme lacks
    place: Entry | None = None
    day: DayExpression | None = None  # the "Christmas" of "Christmas Fair" names none


@dataclass(frozen=True)
class Reading:
    text: str = ""  # as typed or heard
    words: tuple[str, ...] = ()  # in normal form
    stems: tuple[str, ...] = ()
    names: tuple[Mention, ...] = ()  # the lexicon's
    landmarks: frozenset[Mention] = frozenset()  # those among them that only say where from, or what beside
    subjects: frozenset[Entry] = frozenset()  # the named entries that could have hours: not days, nor the venue itself
    things: tuple[Thing, ...] = ()
    day: DayMention | None = None
    values: tuple[ValueMention, ...] = ()
    events: EventMention = field(default_factory=EventMention)
    hours_aspects: frozenset[HoursAspect] = frozenset()
    signals: Signals = field(default_factory=Signals)
    beyond_names: Positions = frozenset()  # all but the names, and padding such as "what about"
    content: Positions = frozenset()  # the words that tell anything of which answer is wanted

    @property
    def rest(self) -> Positions:
        """What it says beyond names, padding and the day."""
        return self.beyond_names.difference(self.day.span if self.day else ())

    @property
    def unclaimed(self) -> Positions:
        """The content words that are no name and no day. The answer itself has to account for them."""
        return self.rest & self.content

    def stems_at(self, positions: Positions) -> set[str]:
        return {self.stems[position] for position in positions}
